"""One blueprint for each area. None imports another."""
