"""Gibbs-type models, their posteriors and their laws.

A model supplies a `Family`: alpha, the weights V, the parameter domain, and any shortcuts. `Derivation` turns the
weights into every law, and `State` evaluates a quantity by its shortcut or by that general route. `claims` lists
the shortcuts as statements to prove.
"""

from gibbs_symbolic.models.gibbs import Gibbs
from gibbs_symbolic.models.gnedin import Gnedin
from gibbs_symbolic.models.law import Law
from gibbs_symbolic.models.mixture import Mixture
from gibbs_symbolic.models.model import Model
from gibbs_symbolic.models.pitman_yor import Dirichlet, Fisher, PitmanYor
from gibbs_symbolic.models.poisson_kingman import NormalizedGeneralizedGamma, StablePoissonKingman
from gibbs_symbolic.models.posterior import Posterior
from gibbs_symbolic.models.shortcuts import claims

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
