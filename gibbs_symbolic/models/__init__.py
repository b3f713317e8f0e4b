"""Gibbs-type models, their posteriors and their laws.

A model supplies a `Family`: alpha, the weights V, the parameter domain, and any shortcuts. `Derivation` turns the
weights into every law, and `State` evaluates a quantity by its shortcut or by that general route. `claims` lists
the shortcuts as statements to prove.

Imports run down this list:

- the models: gnedin, pitman_yor, poisson_kingman, and a user's own, gibbs and mixture, each with its helpers;
- what they share: model, posterior, blocks, fitting, simulation;
- the laws: formula_laws, atomic_law, frequencies, moment_law and law, with ranking and enclosures for quantiles;
- evaluation: state, calculation;
- formulas: family, derivation, symbols, sizes.
"""

from .families.gibbs import Gibbs
from .families.gnedin import Gnedin
from .families.mixture import Mixture
from .families.pitman_yor import Dirichlet, Fisher, PitmanYor
from .families.poisson_kingman import NormalizedGeneralizedGamma, StablePoissonKingman
from .formulas.shortcuts import claims
from .laws.law import Law
from .model import Model
from .posterior import Posterior

__all__ = [
    "Dirichlet",
    "Fisher",
    "Gibbs",
    "Gnedin",
    "Law",
    "Mixture",
    "Model",
    "NormalizedGeneralizedGamma",
    "PitmanYor",
    "Posterior",
    "StablePoissonKingman",
    "claims",
]
