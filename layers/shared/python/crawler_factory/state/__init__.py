"""Where progress is kept. Steps see only the ports; each has a local and an AWS adapter."""
