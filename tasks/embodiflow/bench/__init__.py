"""The hot loops, each timed beside its peer."""
