"""Writing torch networks as the ONNX graphs that `portable` runs."""
