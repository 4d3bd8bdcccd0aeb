"""The papers' comparisons. They run on request, and no model depends on them."""
