"""The stages that fetch and split the examples."""
