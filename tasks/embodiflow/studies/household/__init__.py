"""How often a goal becomes a finished task in VirtualHome."""
