"""Films, skins and taunts over time, on the stick figure and in integers."""
