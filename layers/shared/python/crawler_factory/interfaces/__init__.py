"""The command line, the HTTP API and the MCP server. Each parses, calls a service and shows the result."""
