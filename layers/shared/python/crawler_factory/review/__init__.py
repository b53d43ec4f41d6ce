"""Review: a person's changes to a blueprint. The command line and the API both come through `apply`."""
