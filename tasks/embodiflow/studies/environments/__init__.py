"""The policy in other environments, and what its agent learns from."""
