"""Gibbs-type models, their posteriors and their laws.

A model supplies a `Family`: alpha, the weights V, the parameter domain, and any shortcuts. `Derivation` turns the
weights into every law, and `State` evaluates a quantity by its shortcut or by that general route. `claims` lists
the shortcuts as statements to prove.

Imports run down this list: families/; model; posterior, fitting, simulation; partition; laws/; state; three_terms,
user_functions; calculation; formulas/.
"""

from importlib import import_module

from ..model_table import MODELS
from .formulas.shortcuts import claims
from .laws.law import Law
from .model import Model
from .posterior import Posterior

__all__ = ["Law", "Model", "Posterior", "claims"]

# A family enters its shortcuts among the claims when its file is imported.
for _file in sorted({row.file for row in MODELS.values()}):
    import_module(f".families.{_file}", __name__)
