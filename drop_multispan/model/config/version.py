"""The version of this code. It ships with the weights, and config.json records it."""

__version__ = "0.3.0"
