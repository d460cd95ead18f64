"""What a game must reproduce bit for bit: values, logic and maps, stepped in integers."""
