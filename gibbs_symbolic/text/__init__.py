"""Formulas in from plain text and LaTeX, and out again."""

from .parsing import declared, is_named_quantity, parse, parse_conditions, parse_sides
from .plain_printing import markdown_text, whole_text
from .printing import latex
from .source import ParseError

__all__ = [
    "ParseError",
    "declared",
    "is_named_quantity",
    "latex",
    "markdown_text",
    "parse",
    "parse_conditions",
    "parse_sides",
    "whole_text",
]
