"""What every trainer shares: devices, backbones, the training loop and saved models."""
