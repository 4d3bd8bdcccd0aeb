"""Whether guidance by uncertainty helps, where the prior has reason to be unsure."""
