"""Algolia's side: the configuration of each crawler."""
