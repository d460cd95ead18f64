"""Runs a map.

`definition` says what a map holds, and `world` steps it. A block in a match is a `RunningBlock`, which has one
mechanism for each of its behaviours.
"""
