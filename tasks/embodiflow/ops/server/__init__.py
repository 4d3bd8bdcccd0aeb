"""The parts of `embodiflow serve`."""
