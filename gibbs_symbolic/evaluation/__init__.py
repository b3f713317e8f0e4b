"""Values of expressions: exact, as rational functions of symbols, or as certified digits."""

from ..arithmetic import certify
from .formula import Formula, evaluate

__all__ = ["Formula", "certify", "evaluate"]
