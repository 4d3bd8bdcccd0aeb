"""The goal interpreter: instructions in, terminal conditions out."""
