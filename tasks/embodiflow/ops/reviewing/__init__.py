"""Turning logged requests into examples."""
