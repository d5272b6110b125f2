"""Arguments, the Trainer, the run and its report."""
