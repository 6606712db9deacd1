"""The SQLite schema, its migrations, queries and backups."""
