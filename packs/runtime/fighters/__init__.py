"""The fighter's controller: integer movement that is driven only by the buttons held on each tick.

`controller` gives the order of a tick. `jump` has the one formula for every jump and fall. `arena` runs a map with
fighters in it.
"""
