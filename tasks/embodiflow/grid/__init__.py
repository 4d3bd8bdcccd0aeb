"""MiniGrid environments: their state, an optimal planner and the state as text."""
