"""The kinds of content that a site can have, as data."""
