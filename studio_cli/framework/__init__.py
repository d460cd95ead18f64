"""How a command is declared, found, called and answered."""
