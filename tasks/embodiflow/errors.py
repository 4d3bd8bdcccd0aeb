"""Failures that a user can act on. Anything else is a bug, and keeps its traceback."""


class EmbodiflowError(Exception):
    """Its message names the cause and, where there is one, the fix."""


class DownloadError(EmbodiflowError):
    """Something could not be fetched. Another try may succeed."""
