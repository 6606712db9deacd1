"""Deck files: lists, spreadsheets and JSON."""
