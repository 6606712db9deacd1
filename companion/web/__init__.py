"""Pages, the live stream and the HTTP API."""
