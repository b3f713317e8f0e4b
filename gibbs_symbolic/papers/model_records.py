"""What the models compute by: the general laws, from the one-step rules, and every shortcut, from the general laws."""

from collections.abc import Iterator

from sympy import Expr, S

from ..models import claims
from ..models.symbols import a, j, m
from .blocks import summand
from .inductions import BY_SAMPLE_SIZE, new_species_links
from .letters import GENERAL, GIBBS, SAMPLE
from .records import Link, Record


def _new_species(formula: Expr) -> Iterator[Link]:
    return new_species_links(formula, GENERAL, S.Zero, (*GIBBS, *SAMPLE))


def _avoid(formula: Expr) -> Iterator[Link]:
    return new_species_links(summand(formula, j, 0, m), GENERAL, a, (*GIBBS, *SAMPLE))


RECORDS = (
    Record(
        "models/general/new-species",
        "The law of the number of new species, for any weights",
        (GENERAL.new_species(),),
        (*GIBBS, *SAMPLE, j >= 0, j <= m),
        _new_species,
        r"P(K_{m} = j \mid K_{n} = k)",
        BY_SAMPLE_SIZE,
    ),
    Record(
        "models/general/avoid",
        "The chance that m more individuals miss old species whose sizes less alpha add up to a",
        (GENERAL.avoid(),),
        (*GIBBS, *SAMPLE, m >= 0),
        _avoid,
        scheme=f"Term j is the chance of that event with j new species. {BY_SAMPLE_SIZE}",
    ),
    *(
        Record(
            f"models/{claim.id}",
            "The general derivation equals a shortcut",
            (claim.general, claim.shortcut),
            claim.domain,
        )
        for claim in claims()
    ),
)
