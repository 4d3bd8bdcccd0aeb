"""The instruction encoder: sentences in, task vectors out."""
