"""The command table as MCP tools."""
