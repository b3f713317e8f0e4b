"""Formulas in and out, as plain text and LaTeX. Import `parsing` apart: printing must not load the parser."""

from .chains import RELATIONS, is_named_quantity, link_text, links_of, sign_of, symbols_in, with_names
from .writing.latex_printing import latex
from .writing.plain_printing import assignments_text, markdown_text, whole_text

__all__ = [
    "RELATIONS",
    "assignments_text",
    "is_named_quantity",
    "latex",
    "link_text",
    "links_of",
    "markdown_text",
    "sign_of",
    "symbols_in",
    "whole_text",
    "with_names",
]
