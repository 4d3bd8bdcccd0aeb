"""The instruction encoder's stages."""
