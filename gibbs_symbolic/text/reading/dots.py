r"""Sums and products that are written with dots, such as 1 + 3 + \dots + (2n - 1) or n_1! \cdots n_k!.

A part of a term beside the dots is taken for the index. The pattern is plain if that gives the neighbouring terms as
the index moves in equal steps, and no other part gives as many of them in another way.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, count
from typing import Any, NamedTuple

import sympy
from sympy import Expr, S
from sympy.core.function import AppliedUndef

from ...errors import GibbsError, TooLarge
from ...terms.letters import unused_names
from ..algebra import add, multiply, negate, rebuilt, replaced
from ..known_functions import call, over_range
from ..names import LETTERS
from ..subscripted import entries_in, unified
from .reader import Reader

DOTS = sympy.Dummy("dots")  # among the terms, until the pattern is found
_INDEX = sympy.Dummy("index")
MAX_DOTS = 30  # Finding one pattern takes up to a tenth of a second.
_MOST_PARTS, _MOST_TERMS = 40, 6  # of a term, and on each side of the dots
_SMALL = [S(i) for i in range(-1, 8)]  # the values that the index may have in a term that does not show it
_COUNTING = ("factorial", "binomial", "gamma", "rising", "falling")
_UNCLEAR = r"the pattern of these dots is not plain: give more terms, or write them with \sum or \prod"


class _Pattern(NamedTuple):
    """The `term` at first, first + step, ..., with `steps` of them. It covers terms `before` and `after` the dots."""

    term: Expr
    first: Expr
    step: Expr
    steps: Expr
    before: int
    after: int

    def at(self, place: Any) -> Expr:
        return _at(self.term, add(self.first, multiply(self.step, S(place))))

    def reversed(self) -> "_Pattern":
        last = sympy.expand(self.first + self.step * self.steps)
        return _Pattern(self.term, last, -self.step, self.steps, self.after, self.before)


def filled(reader: Reader, name: str, terms: list[Expr]) -> list[Expr]:
    """The terms of a sum or the factors of a product, where each run with dots has become one of them."""
    reader.notation.dots += terms.count(DOTS)
    if reader.notation.dots > MAX_DOTS:
        raise TooLarge(f"a formula may have dots in at most {MAX_DOTS} places")
    while DOTS in terms:
        place = terms.index(DOTS)
        before, after = terms[:place], terms[place + 1 :]
        for width in (1, 2, 3) if name == "product" else (1,):  # as in a_1 b_1 ... a_k b_k
            if pattern := _pattern(reader, name, _grouped(before[::-1], width)[::-1], _grouped(after, width)):
                break
        else:
            raise GibbsError(_UNCLEAR)
        terms = [*before[: -pattern.before * width], _written(reader, name, pattern), *after[pattern.after * width :]]
    return terms


def _grouped(terms: list[Expr], width: int) -> list[Expr]:
    """The first few terms, or the products of so many at a time."""
    runs = [terms[i : i + width] for i in range(0, min(len(terms), _MOST_TERMS * width), width)]
    return [run[0] if width == 1 else multiply(*run, distribute=False) for run in runs]


def _pattern(reader: Reader, name: str, before: list[Expr], after: list[Expr]) -> _Pattern | None:
    if not before or (after and after[0].has(DOTS)):
        return None
    terms = _as_entries(reader, [*before, *after], [before[-1], *after[:1]])
    before, after = ([_plain(term) for term in part] for part in (terms[: len(before)], terms[len(before) :]))
    if after:
        found = [*_finite(before, after), *(each.reversed() for each in _finite(after[::-1], before[::-1]))]
    else:
        found = list(_endless(before))
    most = max((each.before + each.after for each in found), default=0)
    found = [each for each in found if each.before + each.after == most]
    if len({(each.steps, each.before, each.at(0), each.at(most + 1)) for each in found}) != 1:
        return None
    best = min(found, key=lambda each: (each.step != 1, each.step != -1, not each.first.is_Integer))
    # A term that is left over, and is like its neighbour, breaks the pattern. In ... + n - 1 it may belong to the last.
    ends = [
        (before[: -best.before][-1:], best.at(0)),
        (after[best.after :][:1], best.at(best.steps) if after else S.Zero),
    ]
    is_broken = any(add(other, negate(term)).is_Rational for others, term in ends for other in others)
    is_open = name == "sum" and _degree(ends[1][1]) == 1 and any(other.is_Rational for other in ends[1][0])
    return None if is_broken or is_open else best


def _as_entries(reader: Reader, terms: list[Expr], neighbours: list[Expr]) -> list[Expr]:
    """The terms with n_1 and n_k as values of a function, so that their subscripts can move."""
    entries = entries_in(neighbours).values()
    letters = [entry.letter for entry in entries]
    moving = {letter for letter in letters if letters.count(letter) > 1 or len(neighbours) == 1}
    known = [reader.symbol(entry.subscript) for entry in entries if not entry.subscript.isdigit()]
    return unified([*terms, *known], moving)[: len(terms)]


def _finite(before: list[Expr], after: list[Expr]) -> Iterator[_Pattern]:
    """The patterns that the term after the dots shows."""
    for term, last in _templates(after[0]):
        for start in _places(term, before[-1]):
            shown = [add(start, negate(place)) for other in before[-2:-1] for place in _places(term, other)]
            shown += [add(place, negate(last)) for other in after[1:2] for place in _places(term, other)]
            for step in dict.fromkeys([*shown, S.One, S.NegativeOne]):
                if (steps := _steps(start, last, step, step in shown)) is not None:
                    pattern = _extended(_Pattern(term, start, step, steps, 1, 1), before, after)
                    # Numbers have lost their form: 1 + 4 + ... + 100 may have been squares.
                    if (
                        not after[0].is_number
                        or after[0].has(AppliedUndef)
                        or pattern.before + pattern.after > 3
                        or steps.free_symbols
                    ):
                        yield pattern


def _endless(before: list[Expr]) -> Iterator[_Pattern]:
    """Dots at the end need three terms before them, or two that are entries of a sequence."""
    least = 2 if before[-1].has(AppliedUndef) else 3
    for term, last in _templates(before[-1]):
        for step in (last - place for other in before[-2:-1] for place in _places(term, other) if last.is_Integer):
            pattern = _extended(_Pattern(term, last, step, S.Infinity, 1, 0), before, [])
            if step.is_Integer and step * last > 0 and pattern.before >= least:
                yield pattern


def _extended(pattern: _Pattern, before: list[Expr], after: list[Expr]) -> _Pattern:
    with suppress(GibbsError):
        while pattern.before < len(before) and pattern.at(-1) == before[-pattern.before - 1]:
            first = add(pattern.first, negate(pattern.step))
            pattern = pattern._replace(first=first, steps=pattern.steps + 1, before=pattern.before + 1)
        while pattern.after < len(after) and pattern.at(pattern.steps + 1) == after[pattern.after]:
            pattern = pattern._replace(steps=pattern.steps + 1, after=pattern.after + 1)
    return pattern


def _templates(term: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The term with the index for one of its parts, in some or all of the places where that stands; and the part."""
    parts = list(sympy.preorder_traversal(term))
    if len(parts) > _MOST_PARTS or term.has(DOTS, sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit):
        return
    if term.is_Rational and not term.is_Integer and abs(term.p) == 1:
        yield multiply(S(term.p), sympy.Pow(_INDEX, -1)), S(term.q)
    for part in dict.fromkeys(part for part in parts if isinstance(part, Expr)):
        places = range(parts.count(part))
        for size in range(1 if len(places) <= 4 else len(places), len(places) + 1):
            for chosen in combinations(places, size):
                with suppress(GibbsError):
                    yield _with_index(term, part, (place in chosen for place in count())), part


def _with_index(expr: Any, part: Expr, is_chosen: Iterator[bool]) -> Any:
    if expr == part:
        return _INDEX if next(is_chosen) else expr
    return rebuilt(expr, [_with_index(argument, part, is_chosen) for argument in expr.args])


def _places(term: Expr, value: Expr) -> Iterator[Expr]:
    """The values of the index that give this term."""
    parts = [part for part in sympy.preorder_traversal(value) if isinstance(part, Expr)]
    for place in dict.fromkeys([*parts[:_MOST_PARTS], *_SMALL]):
        with suppress(GibbsError):
            if _at(term, place) == value:
                yield place


def _at(term: Expr, place: Expr) -> Expr:
    return _plain(replaced(term, {_INDEX: place}))


def _plain(expr: Any) -> Any:
    """An expression with its small factorials and coefficients worked out, so that 2 is seen to be 2!."""
    expr = rebuilt(expr, [_plain(argument) for argument in expr.args])
    if expr.func.__name__ in _COUNTING and not isinstance(expr, AppliedUndef):
        if len(expr.args) > 1 and expr.args[1] in (0, 1):
            return expr.args[0] if expr.args[1] else S.One
        return call(expr.func.__name__, list(expr.args))
    return expr


def _degree(expr: Expr) -> int:
    """The degree of a polynomial with no powers, and a large number for anything else."""
    if expr.is_Add or expr.is_Mul:
        return max(map(_degree, expr.args)) if expr.is_Add else sum(map(_degree, expr.args))
    return 0 if expr.is_Rational else 1 if expr.is_Symbol else _MOST_PARTS


def _steps(start: Expr, last: Expr, step: Expr, is_shown: bool) -> Expr | None:
    """The number of steps from `start` to `last`, if that is plainly a count."""
    if step == 0 or (not step.is_Rational and max(map(_degree, (start, last, step))) > 2):
        return None
    distance = add(last, negate(start))
    steps = multiply(distance, 1 / step) if step.is_Rational else sympy.cancel(distance / step)
    terms = {rest: factor for factor, rest in (term.as_coeff_Mul() for term in sympy.Add.make_args(steps))}
    counts = {rest: factor for rest, factor in terms.items() if rest != 1}
    if not all(factor.is_Integer for factor in terms.values()):
        return None
    if not counts:
        return steps if steps > 0 or (steps == 0 and step == 1) else None
    if not all(_is_count(rest) or (is_shown and _is_whole(rest)) for rest in counts):
        return None
    # With no step to go by, (k + 1) ... n is known to go up since n is the larger.
    signs = [factor > 0 for rest, factor in counts.items() if is_shown or len(counts) == 1 or str(rest) in "mnN"]
    return steps if any(signs) and (is_shown or all(signs)) else None


def _is_count(expr: Expr) -> bool:
    name = expr.name if expr.is_Symbol or isinstance(expr, AppliedUndef) else "alpha"
    return name.split("_")[0] not in LETTERS or bool(expr.is_integer)


def _is_whole(expr: Expr) -> bool:
    is_built = (
        expr.is_Add or expr.is_Mul or isinstance(expr, sympy.factorial) or (expr.is_Pow and not expr.exp.is_negative)
    )
    return all(map(_is_whole, expr.args)) if is_built else bool(expr.is_Integer or _is_count(expr))


def _written(reader: Reader, name: str, pattern: _Pattern) -> Expr:
    if pattern.step == -1 and pattern.steps is not S.Infinity:
        pattern = pattern.reversed()
    index = unused_index(reader, [pattern.term, pattern.first, pattern.step, pattern.steps])
    low = pattern.first if pattern.step == 1 and pattern.first.is_Integer else S.Zero
    term = replaced(pattern.term, {_INDEX: add(pattern.first, multiply(pattern.step, add(index, -low)))})
    return over_range(name, term, index, low, pattern.steps + low)


def unused_index(reader: Reader, parts: Sequence[Expr]) -> sympy.Symbol:
    taken = {str(symbol) for part in (*parts, *reader.indices) for symbol in part.atoms(sympy.Symbol)} | reader.names
    return sympy.Symbol(next(unused_names(taken, "i", "ijl", start=1)))
