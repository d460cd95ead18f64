"""Division that rounds up, in whole numbers."""


def ceil_div(numerator: int, denominator: int) -> int:
    """Divide and round up, so 1 / 2 is 1."""
    return -(-numerator // denominator)
