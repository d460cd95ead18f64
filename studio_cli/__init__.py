"""The `studio` command. click, MCP and `serve` are adapters over the table in `framework/command_table.py`."""
