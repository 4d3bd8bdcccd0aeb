"""This machine: a workspace's paths, processes, git calls and events."""
