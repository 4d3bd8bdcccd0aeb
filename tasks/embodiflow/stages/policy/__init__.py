"""The stages of the prior and the policy."""
