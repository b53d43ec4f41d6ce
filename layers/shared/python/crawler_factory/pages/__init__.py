"""One fetched page, and what can be read from it."""
