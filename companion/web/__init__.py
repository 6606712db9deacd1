"""The app factory, its guards and its errors."""
