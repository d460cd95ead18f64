"""The MCP server, which offers each command as a tool."""
