"""Any program as an agent: its tools over MCP, its model through a metering endpoint."""
