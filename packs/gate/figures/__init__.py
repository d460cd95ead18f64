"""Holds the gate's checks for films, skins and taunts.

A "version" is the document played under one set of conditions: one gore level, say, or a taunt's gloat.
"""
