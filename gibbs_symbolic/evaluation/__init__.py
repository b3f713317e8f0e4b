"""Values of expressions: exact, as rational functions of symbols, or as certified digits."""

from .formula import Formula, evaluate

__all__ = ["Formula", "evaluate"]
