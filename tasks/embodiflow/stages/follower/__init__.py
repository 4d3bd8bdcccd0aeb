"""The instruction follower's stages."""
