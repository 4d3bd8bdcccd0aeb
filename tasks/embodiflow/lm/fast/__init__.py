"""Our own pass for Llama and Qwen2, which reads a whole token tree at once."""
