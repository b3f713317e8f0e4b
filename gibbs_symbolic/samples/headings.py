"""What the name of a column says about its cells."""

import re
import unicodedata
from functools import lru_cache

_SPECIES = "species|sp|spp|taxon|taxa|otus?|asvs?|genes?|words?|especies?|art|feature|(representative)?sequence"
_PATTERNS = {
    "times": "times(seen|observed)?|seentimes|multiplicity",
    "j": "[ijkr]",
    "n_j": r"[nfm][ijkr]|freq(uency)?offreq\w*",
    "number of species": rf"(number|num|no|n)(of)?({_SPECIES}|types|labels)|(species)?richness",
    "species": rf"({_SPECIES}|genus)(names?|ids?|codes?|labels?)?|(scientific|common)names?|organism",
    "name": "(names?|labels?|types?)(names?|ids?|codes?)?|observations?",  # of a species, or of a site
    "count": "counts?|abundances?|freq|frequency|reads|((number|num|no|n)(of)?)?individuals",
    "value": "x|n|sizes?|number",  # counts, if nothing else is
    "site": "(sites?|plots?|samples?|stations?|quadrats?|library|location)(names?|ids?)?|year",
    "id": "id|index|nr|(individual|specimen)(id)?|row|tag|unnamed0|length",
}
_HISTOGRAMS = [
    {times, species} for times in ("times", "j", "count", "value") for species in ("n_j", "number of species")
]
_HISTOGRAMS += [{"times", "species"}, {"times", "count"}, {"times", "value"}, {"j", "species"}]


def normal(text: str) -> str:
    """Text without its case, accents, spaces and punctuation."""
    return "".join(sign for sign in unicodedata.normalize("NFKD", text).casefold() if sign.isalnum())


@lru_cache(maxsize=256)
def role(heading: str) -> str:
    """A key of `_PATTERNS`, or nothing for a heading that is not known."""
    name = normal(heading)
    return next((key for key, pattern in _PATTERNS.items() if re.fullmatch(pattern, name)), "")


def is_histogram(headings: list[str]) -> bool:
    """Whether these name the two columns of a histogram, in either order. The R package breakaway uses other names."""
    is_breakaway = set(map(normal, headings)) == {"index", "frequency"}
    return len(headings) == 2 and (is_breakaway or set(map(role, headings)) in _HISTOGRAMS)


def all_numbered(names: list[str], kind: str) -> bool:
    """Whether all names are like 'site 1' or 'plot B' (for the kind "site"), or like 'OTU12' (for "species")."""
    return bool(names) and all(re.fullmatch(rf"(?:{_PATTERNS[kind]})(\d+|\w)", normal(name)) for name in names)
