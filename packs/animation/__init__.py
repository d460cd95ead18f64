"""Plays films, skins and taunts on the stick figure, in integers only.

`performance.Performance` is the way in. Lengths are in millimetres and times in ticks. A "share" is a fraction,
stored as an integer from 0 to `PLAIN_ONE`.
"""
