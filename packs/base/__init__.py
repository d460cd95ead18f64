"""The lowest layer, which all the others use: findings, units, fixed-point numbers and the JSON reader."""
