"""The goal interpreter and its training."""
