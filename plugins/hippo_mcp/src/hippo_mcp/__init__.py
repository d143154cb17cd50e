"""The MCP server through which agents search hippo and hand off."""
