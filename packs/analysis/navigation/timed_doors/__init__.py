"""Doors that shut again, and whether a fighter gets through in time.

Here a "door" is any block that lets a fighter by only for a while: a door, a bridge, a portal, an updraft, a phasing
wall, or a hazard that is switched off.

`open_time` works out how long a door stays open, `fastest_run` how long the run to it takes, and
`stays_open_long_enough` compares the two.
"""
