"""The buttons that steer a fighter. What is held on one tick is an integer, with a bit for each button."""

from collections.abc import Mapping

NONE = 0
LEFT = 1
RIGHT = 2
UP = 4
DOWN = 8
JUMP = 16
USE = 32

BY_NAME: Mapping[str, int] = {"left": LEFT, "right": RIGHT, "up": UP, "down": DOWN, "jump": JUMP, "use": USE}


def horizontal(buttons: int) -> int:
    """Return -1 for left, 1 for right, and 0 for neither or both."""
    return _axis(buttons, LEFT, RIGHT)


def vertical(buttons: int) -> int:
    """Return -1 for down, 1 for up, and 0 for neither or both."""
    return _axis(buttons, DOWN, UP)


def _axis(buttons: int, negative: int, positive: int) -> int:
    held = buttons & (negative | positive)
    if held == negative:
        return -1
    if held == positive:
        return 1
    return 0
