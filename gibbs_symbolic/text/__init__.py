"""Formulas in from plain text and LaTeX, and out as LaTeX."""

from .parsing import is_named_quantity, parse, parse_conditions, parse_sides
from .printing import latex
from .source import ParseError

__all__ = ["ParseError", "is_named_quantity", "latex", "parse", "parse_conditions", "parse_sides"]
