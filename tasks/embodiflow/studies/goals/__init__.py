"""Every method of Generate-then-Rank, cross-validated on EAI."""
