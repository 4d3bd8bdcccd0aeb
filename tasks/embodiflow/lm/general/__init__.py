"""Any causal language model, through transformers and PEFT."""
