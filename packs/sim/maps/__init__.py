"""A map over time, in integers: its parts, its navigation graph, and bots that travel it."""
