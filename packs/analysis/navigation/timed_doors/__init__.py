"""Whether a door stays open long enough for a fighter to get through."""
