"""A causal language model with LoRA, over a token tree. It knows nothing of goals."""
