"""Practice commands: generated examples that teach how people speak, before any real example."""
