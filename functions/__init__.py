"""The Lambda handlers. Each parses an event and calls a step."""
