"""The error that stands for a user's mistake."""


class InputError(ValueError):
    """Bad input or settings. The message names the cause, and the command line prints it without a traceback."""
