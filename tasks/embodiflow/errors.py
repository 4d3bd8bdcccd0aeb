"""Failures that a user can act on. Anything else is a bug, and keeps its traceback."""


class EmbodiflowError(Exception):
    """Its message names the cause and, where there is one, the fix."""


class TransientError(EmbodiflowError):
    """The machine or the network was at fault, so the same command may succeed another time."""


class DownloadError(TransientError):
    """Something could not be fetched."""


class BrokenModelError(EmbodiflowError):
    """A version does not load, or fails on input that it should take."""
