"""Reading other people's sites: safely, politely, and within limits."""
