"""A site as files in git."""
