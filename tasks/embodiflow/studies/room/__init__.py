"""The ULPS paper's experiments, in its own room."""
