"""The follower in BabyAI's levels, beside BabyAI's own bot."""
