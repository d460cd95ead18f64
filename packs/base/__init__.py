"""What every other layer stands on: findings, units, fixed point and the JSON reader."""
