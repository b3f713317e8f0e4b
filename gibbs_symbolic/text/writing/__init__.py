"""Formulas out, as LaTeX and as plain text."""
