"""A stand-in for Algolia's Crawler and Search APIs, on loopback, for the demo and the tests."""
