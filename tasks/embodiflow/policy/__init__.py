"""The ULPS policy: a BERT prior guides a PPO agent as far as the prior is sure."""
