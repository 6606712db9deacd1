"""The pocket edition: the same app, run by Pyodide inside one phone, and the static site that brings it."""
