"""Where examples come from: EAI, users' files and practice commands."""
