"""Files, readers, preprocessing and the cleaning of answers."""
