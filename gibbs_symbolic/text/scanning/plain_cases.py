"""Cases as SymPy prints them, ``Piecewise((a, (k < n) & Eq(m, 0)), (b, True))``, in the tokens of LaTeX's cases."""

from collections.abc import Callable, Iterator
from itertools import product

from ..source import Misread
from .tokens import CLOSERS, OPENERS, Token

_FORM = "write Piecewise((value, condition), ..., (value, True))"
_RELATIONS = {"Eq": "=", "Ne": "!="}
# A condition is multiplied out into alternatives, and may have this many.
MAX_ALTERNATIVES = 64

Tokens = list[Token]


def with_cases_marked(tokens: Tokens) -> Tokens:
    """The tokens with each call of `Piecewise` rewritten, from the inside out."""
    for i in reversed(range(len(tokens) - 1)):
        if tokens[i][:2] == ("NAME", "Piecewise") and tokens[i + 1].value == "(":
            end = next((j for j, depth in enumerate(_depths(tokens[i + 1 :]), i + 1) if depth == 0), None)
            if end is None:
                raise Misread("this bracket is never closed", tokens[i + 1].start)
            rows = [_row(row, tokens[i]) for row in _split(tokens[i + 2 : end], _is_comma)]
            first, last = _marked(tokens[i], "CASES", "cases"), _marked(tokens[end], "ENDCASES", "cases")
            tokens = [*tokens[:i], first, *_joined(rows, "ROW"), last, *tokens[end + 1 :]]
    return tokens


def _row(row: Tokens, call: Token) -> Tokens:
    parts = _split(row[1:-1], _is_comma) if _is_bracketed(row) else []
    if len(parts) != 2 or not all(parts):
        raise Misread(_FORM, (row[0] if row else call).start)
    value, condition = parts
    if [token.value for token in condition] == ["True"]:
        return _joined([value, [_marked(condition[0], "OTHERWISE")]], "COLUMN")
    return _joined([value, _joined([_joined(both, "AND") for both in _alternatives(condition)], "OR")], "COLUMN")


def _alternatives(condition: Tokens) -> list[list[Tokens]]:
    """The ways in which a condition can hold, each a list of relations."""
    if len(options := _split(condition, _is_or)) > 1 and all(options):
        return [both for option in options for both in _alternatives(option)]
    if len(parts := _split(condition, lambda tokens, i: tokens[i].value == "&")) > 1 and all(parts):
        found: list[list[Tokens]] = [[]]
        for part in parts:
            found = [one + other for one, other in product(found, _alternatives(part))]
            if len(found) > MAX_ALTERNATIVES:
                raise Misread(f"this condition has more than {MAX_ALTERNATIVES} alternatives", condition[0].start)
        return found
    if _is_bracketed(condition):
        return _alternatives(condition[1:-1])
    if condition[0].value in _RELATIONS and _is_bracketed(condition[1:]):
        sides = _split(condition[2:-1], _is_comma)
        if len(sides) == 2 and all(sides):
            return [[_joined(sides, "RELATION", _RELATIONS[condition[0].value])]]
    return [[condition]]


def _is_comma(tokens: Tokens, i: int) -> bool:
    return tokens[i].type == "COMMA"


def _is_or(tokens: Tokens, i: int) -> bool:
    """Whether this is a bar between two conditions, and not one of an absolute value."""
    around = [token.value for token in tokens[max(i - 1, 0) : i + 2]]
    return around[:2] == [")", "|"] and around[-1] in ("(", *_RELATIONS)


def _depths(tokens: Tokens) -> Iterator[int]:
    """The number of brackets that are open after each token."""
    depth = 0
    for token in tokens:
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        yield depth


def _is_bracketed(tokens: Tokens) -> bool:
    depths = list(_depths(tokens))
    return len(tokens) > 2 and (tokens[0].value, tokens[-1].value) == ("(", ")") and 0 not in depths[:-1]


def _split(tokens: Tokens, is_cut: Callable[[Tokens, int], bool]) -> list[Tokens]:
    cuts = [i for i, depth in enumerate(_depths(tokens)) if depth == 0 and is_cut(tokens, i)]
    return [tokens[low + 1 : high] for low, high in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def _marked(token: Token, terminal: str, value: str = "") -> Token:
    return Token(terminal, value or token.value, token.start, token.end)


def _joined(parts: list[Tokens], terminal: str, value: str = "") -> Tokens:
    """The parts with a token between each and the next, which takes no room in the text."""
    first, *others = parts
    return [*first, *(x for part in others for x in (Token(terminal, value, part[0].start, part[0].start), *part))]
