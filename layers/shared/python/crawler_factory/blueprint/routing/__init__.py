"""URL patterns: which group a URL belongs to, in our terms and in Algolia's."""
