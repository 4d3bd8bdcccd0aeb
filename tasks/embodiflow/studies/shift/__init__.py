"""Learning where the prior is wrong."""
