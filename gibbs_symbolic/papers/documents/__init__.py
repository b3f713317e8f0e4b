"""The displays of a document in LaTeX or Markdown, with what its comments say of them."""

from .displays import SUFFIXES, Display, Steering, read_displays

__all__ = ["SUFFIXES", "Display", "Steering", "read_displays"]
