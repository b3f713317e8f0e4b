"""The tokens of plain text, such as ``sum(binomial(n,k)*x^k, k, 0, n) = (1+x)**n``."""

import re
from itertools import pairwise

from ..known_functions import FUNCTIONS
from ..names import GREEK, LETTERS, is_letter
from ..source import Misread
from .plain_cases import with_cases_marked
from .tokens import (
    DOTS,
    LINKING_WORDS,
    NUMBER,
    OPERAND_ENDS,
    SIGNS,
    Token,
    name_token,
    token_of,
    unread,
    with_bars_paired,
)

# A letter with a one-letter subscript is taken apart, so that a_k and H_n mean what they do in LaTeX.
_TOKEN = re.compile(
    rf"""(?P<dots>{DOTS}) | (?P<words>(?<![^\s,;(])(?:{LINKING_WORDS})(?=\s))
      | (?P<number>{NUMBER}(?:[eE][-+]?[0-9]+)?)
      | (?P<scripted>(?:{"|".join(sorted(LETTERS))}|[A-Za-z])(?=_[A-Za-z0-9](?!\w)))
      | (?P<name>[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*'*)(?P<called>(?=\s*\())?
      | \*\* | [<>=:]= | =: | -> | !=(?!=) | \S""",
    re.VERBOSE,
)
# What shows a text with braces or bars to be plain: a spelled name or word, or a ~.
SPELLED = re.compile(
    rf"(?<![A-Za-z])(?:(?:{'|'.join(sorted(LETTERS))}|oo|for)(?![A-Za-z])|(?i:{'|'.join(FUNCTIONS)}|piecewise)\(|~ )"
)
_EQUATION_NUMBER = re.compile(r"\([0-9.]+[a-z]?\)\s*\Z")
_INFINITY = {"oo", "inf", "infinity"}
_OPERAND_STARTS = {"NUMBER", "NAME", "CONSTANT", "FUNCTION", "OPEN", "DEFERRED"}


def scan(text: str, condition: bool) -> list[Token]:
    """In a condition, ``k!=0`` is an inequality. Elsewhere it could as well be a factorial."""
    found: list[Token] = []
    for match in _TOKEN.finditer(text):
        try:
            found.append(_token(match, condition))
        except Misread as fault:
            found.append(unread(fault, text, *match.span()))
    return with_bars_paired(with_cases_marked(found))


def check_neighbours(tokens: list[Token], text: str) -> None:
    """Refuse factors with only a space between them, where they may be something else."""
    for first, second in pairwise(tokens):
        if first.end < second.start and first.type in OPERAND_ENDS and second.type in _OPERAND_STARTS:
            _refuse_words(first, second)
            if _EQUATION_NUMBER.match(text, second.start):
                raise Misread("this could be an equation's number or a factor: remove it, or use *", second.start)
            if text[first.end : second.start] != " " and "=" in text[: first.end] and "=" in text[second.start :]:
                raise Misread("a second statement seems to start here: give one at a time, or use *", second.start)


def _refuse_words(*factors: Token) -> None:
    """With only a space beside them, those of "n choose k" or "n >= 0 integer" would be taken for factors."""
    for factor in factors:
        if factor.type == "NAME" and factor.value.isalpha() and not is_letter(factor.value):
            cause = f"words cannot be part of a formula; if {factor.value} is a factor, put a * beside it"
            raise Misread(cause, factor.start)


def _token(match: re.Match[str], condition: bool) -> Token:
    token, place = match[0], match.span()
    if match["dots"] or match["words"]:
        return token_of("DOTS", "...", *place) if match["dots"] else token_of("WORDS", token, *place)
    if token in ("~", "in"):
        return Token("RELATION", token, *place)
    if match["number"]:
        return Token("NUMBER", token, *place)
    if match["called"] is not None and token.lower() in FUNCTIONS:
        return Token("FUNCTION", FUNCTIONS[token.lower()], *place)
    if token.lower() in _INFINITY:
        return Token("CONSTANT", "oo", *place)
    if token.lower() == "nan":
        raise Misread("NaN is not a number", match.start())
    if token in SIGNS:
        return token_of(*SIGNS[token], *place)
    if match["name"] or match["scripted"] or token in GREEK:
        return name_token(GREEK.get(token, token).replace("'", "_prime"), *place)
    if token == "^":
        return Token("SUP" if match.string.startswith("{", match.end()) else "POWER", token, *place)
    if token != "!=":
        raise Misread(f"{token!r} has no meaning in a formula", match.start())
    if not (condition or match.string[: match.start()].endswith(" ")):
        raise Misread("'!=' is ambiguous: write 'n! = x' for a factorial, or 'n != x' for 'not equal'", match.start())
    return Token("RELATION", token, *place)
