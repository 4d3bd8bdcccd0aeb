"""Reading, checking and editing params.yaml."""
