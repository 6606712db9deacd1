"""The record as JSON, and deck lists as CSV and JSON."""
