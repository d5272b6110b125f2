"""Arguments, the Trainer and the run."""
