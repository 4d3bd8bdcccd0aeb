"""What an exported folder runs: ONNX graphs with NumPy around them, and no torch.

`conversion` writes the graphs. All other logic is the models' own, as in training.
"""
