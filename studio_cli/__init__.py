"""The `studio` command.

Each command is a module in `commands/`. `framework/command_table.py` finds them, for the command line and for MCP.
"""
