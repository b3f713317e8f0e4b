"""Formulas in from plain text and LaTeX, and out again."""

from .chains import is_named_quantity, links_of, symbols_in, with_names
from .parsing import declared, parse, parse_conditions, parse_sides, parse_statement
from .plain_printing import markdown_text, whole_text
from .printing import latex
from .source import ParseError

__all__ = [
    "ParseError",
    "declared",
    "is_named_quantity",
    "latex",
    "links_of",
    "markdown_text",
    "parse",
    "parse_conditions",
    "parse_sides",
    "parse_statement",
    "symbols_in",
    "whole_text",
    "with_names",
]
