"""Re-discovery: what has changed on a site since its blueprint was made, and the repair."""
