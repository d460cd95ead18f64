"""Where a fighter can stand, and how it can get from one surface to another."""
