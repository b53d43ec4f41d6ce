"""A crawl on this machine, with the very extractors that Algolia would run."""
