"""The instruction follower: it reads a BabyAI mission, and carries it out on its own map."""
