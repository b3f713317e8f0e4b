"""The one list of the models, from which `gibbs_symbolic`, the command line and `gibbs verify models` take them.

It names the classes without importing them, so that a command that needs no model does not wait for their formulas.
"""

from typing import NamedTuple


class Row(NamedTuple):
    file: str  # in models/families/
    class_name: str


# By their names on the command line, which takes the first model that has the parameters given.
MODELS = {
    "gnedin": Row("gnedin", "Gnedin"),
    "pitman-yor": Row("pitman_yor", "PitmanYor"),
    "dirichlet": Row("pitman_yor", "Dirichlet"),
    "fisher": Row("pitman_yor", "Fisher"),
    "mixture": Row("mixture", "Mixture"),
    "ngg": Row("poisson_kingman", "NormalizedGeneralizedGamma"),
    "stable-pk": Row("poisson_kingman", "StablePoissonKingman"),
    "gibbs": Row("gibbs", "Gibbs"),
}
# The arguments of their constructors, each with its help as an option.
PARAMETERS = {
    "gamma": "Gnedin's gamma.",
    "zeta": "The second parameter of Gnedin's model.",
    "alpha": "The type (discount) of the model.",
    "theta": "The concentration of Pitman-Yor and Dirichlet.",
    "species": "Fisher's number of species.",
    "prior": "A mixture's prior on the number of species: '2:1/4,3:3/4', or a formula in xi.",
    "beta": "The tilt of the normalized generalized gamma (ngg).",
    "t": "The total mass that stable Poisson-Kingman (stable-pk) is given.",
    "weight": "Your own weights, as a formula in n and k.",
}
