"""Formulas in and out, as plain text and LaTeX. Import `parsing` apart: printing must not load the parser."""

from .chains import is_named_quantity, links_of, symbols_in, with_names
from .writing.latex_printing import latex
from .writing.plain_printing import markdown_text, whole_text

__all__ = ["is_named_quantity", "latex", "links_of", "markdown_text", "symbols_in", "whole_text", "with_names"]
