"""What the name of a column says about its cells."""

import re
import unicodedata
from functools import lru_cache

_TIMES = "times(seen|observed)?|seentimes|multiplicity"
_SPECIES = "species|sp|spp|taxon|taxa|otus?|asvs?|genes?|words?|labels?|types?|especies?|art|feature"
_PATTERNS = {
    "times": _TIMES,
    "index": "[ijkr]",
    "number of species": rf"[nfm][ijkr]|(number|num|no|n)(of)?({_SPECIES})|freq(uency)?offreq\w*",
    "species": rf"({_SPECIES})(names?|ids?|codes?|labels?)?|(scientific|common)?names?|observations?|organism",
    "count": r"x|n|counts?|abundances?|freq|frequency|reads|sizes?|((number|num|no|n)(of)?)?individuals|number",
    "site": r"(sites?|plots?|samples?|stations?|quadrats?|library|location)(names?|ids?)?",
    "id": r"id|index|nr|(individual|specimen)(id)?|row|tag|unnamed0",
    "total": r"(grand)?totals?|sum",
}


def normal(text: str) -> str:
    """Text without its case, accents, spaces and punctuation."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", text).casefold() if letter.isalnum())


@lru_cache(maxsize=256)
def role(heading: str) -> str:
    """A key of `_PATTERNS`, or nothing for a heading that is not known."""
    name = normal(heading)
    return next((key for key, pattern in _PATTERNS.items() if re.fullmatch(pattern, name)), "")


def is_total(name: str) -> bool:
    return len(name) < 16 and bool(re.fullmatch(_PATTERNS["total"], name.lower().replace(" ", "").rstrip(":")))


def is_histogram(headings: list[str]) -> bool:
    """'species, times seen' does not settle it, since the first column may hold the species' own numbers."""
    roles = [role(heading) for heading in headings]
    if len(roles) != 2:
        return False
    if "number of species" in roles:
        return bool({"times", "index", "count"} & set(roles))
    return roles in (["times", "species"], ["index", "species"], ["times", "count"])


def all_numbered(names: list[str], kind: str) -> bool:
    """Whether all names are like 'site 1' or 'plot B' (for the kind "site"), or like 'OTU12' (for "species")."""
    return bool(names) and all(re.fullmatch(rf"(?:{_PATTERNS[kind]})(\d+|\w)", normal(name)) for name in names)
