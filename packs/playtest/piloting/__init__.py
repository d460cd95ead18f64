"""Turns the navigation graph's links into buttons. Bots and the gate's playthrough both steer with it.

`guide` says which link to take, `moves` names the ways to take one, and `pilot` presses the buttons.
"""
