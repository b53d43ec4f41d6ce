"""Tells an outage or a wall from the site itself."""
