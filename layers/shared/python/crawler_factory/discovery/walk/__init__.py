"""The walk: sitemaps first, then a survey of what they miss, then links if they miss much."""
