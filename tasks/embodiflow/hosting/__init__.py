"""Running a registered version with its own code, in a process of its own.

Imports here are relative, and of the standard library. A version's MLflow model loads this package
from the version's own files, whichever embodiflow its user may have imported.
"""
