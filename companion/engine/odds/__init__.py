"""What can be inferred in public."""
