"""Formulas, logic and behaviours over time, in integers."""
