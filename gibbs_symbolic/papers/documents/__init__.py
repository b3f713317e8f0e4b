"""The displays of a document in LaTeX or Markdown, with what its comments say of them."""

from .passages import SUFFIXES, Passage, read_passages

__all__ = ["SUFFIXES", "Passage", "read_passages"]
