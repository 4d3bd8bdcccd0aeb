"""The instruction follower: a policy that acts on the encoder's vectors."""
