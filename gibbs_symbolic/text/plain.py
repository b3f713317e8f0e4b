"""The tokens of plain text, such as ``sum(binomial(n,k)*x^k, k, 0, n) = (1+x)**n``."""

import re

from .names import FUNCTIONS, GREEK, LETTERS
from .source import Misread
from .tokens import NUMBER, SIGNS, Word, name_word

# A letter with a one-letter subscript is taken apart, so that a_k and H_n mean what they do in LaTeX.
_TOKEN = re.compile(
    rf"""(?P<number>{NUMBER}(?:[eE][-+]?[0-9]+)?)
      | (?P<scripted>(?:{"|".join(sorted(LETTERS))}|[A-Za-z])(?=_[A-Za-z0-9](?!\w)))
      | (?P<name>[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*)(?P<called>(?=\s*\())?
      | \*\* | [<>=:]= | !=(?!=) | \S""",
    re.VERBOSE,
)
_INFINITY = {"oo", "inf", "infinity"}


def words(text: str, condition: bool) -> list[Word]:
    """In a condition, ``k!=0`` is an inequality. Elsewhere it could as well be a factorial."""
    return [_word(match, condition) for match in _TOKEN.finditer(text)]


def _word(match: re.Match[str], condition: bool) -> Word:
    token, place = match[0], match.span()
    if match["number"]:
        return Word("NUMBER", token, *place)
    if match["called"] is not None and token.lower() in FUNCTIONS:
        return Word("FUNCTION", FUNCTIONS[token.lower()], *place)
    if token.lower() in _INFINITY:
        return Word("CONSTANT", "oo", *place)
    if token.lower() == "nan":
        raise Misread("NaN is not a number", match.start())
    if token in SIGNS:
        return Word(*SIGNS[token], *place)
    if match["name"] or match["scripted"] or token in GREEK:
        return name_word(GREEK.get(token, token), *place)
    if token == "^":
        return Word("POWER", token, *place)
    if token != "!=":
        raise Misread(f"{token!r} has no meaning in a formula", match.start())
    if not (condition or match.string[: match.start()].endswith(" ")):
        raise Misread("'!=' is ambiguous: write 'n! = x' for a factorial, or 'n != x' for 'not equal'", match.start())
    return Word("RELATION", token, *place)
