"""A causal language model with LoRA. It knows nothing of goals.

`network`, `tree`, `sampling`, `scoring` and `chat` need no torch. `model` is the network in torch,
`fast` and `general` are its two forms, and `loading` chooses between them.
"""
