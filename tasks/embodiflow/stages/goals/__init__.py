"""The goal interpreter's stages."""
