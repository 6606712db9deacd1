"""What a table can do, whether asked from a page, the API or the command line."""
