"""Probabilities and moments of a model's random counts: statements about them, and their formulas."""

from .entry_points import derive, prove

__all__ = ["derive", "prove"]
