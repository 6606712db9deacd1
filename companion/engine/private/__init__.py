"""What one seat has seen, and nobody else may."""
