"""Fixes for a refuted formula: the small edits that survive exact evaluation, and are then proved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from time import monotonic
from typing import Any

from sympy import S, Symbol

from ..errors import GibbsError, Undefined
from ..evaluation import Formula
from ..notation.random_counts import ModelSymbol
from ..proving import prove
from ..proving.prover import TIMEOUT
from ..proving.statements.arguments import statement_of
from ..proving.statements.claims import Claim
from ..terms.deadline import seconds
from ..text import is_named_quantity, symbols_in, whole_text
from ..text.chains import names_within
from .document_records import parameters_of
from .doubts import integers_of
from .edits import edits
from .records import Link, Record, Sides
from .results import Result, Step, Suggestion
from .source_edits import as_written
from .verification import decide

Point = dict[str, Any]

# No one edit may take more than this share of the time, so that a hard one leaves room for the others.
SHARE = 1 / 5
# The least counterexample lets many wrong edits through. At counts larger by this much, few agree by chance.
FURTHER = 2
MOST = 3  # fixes of a display
DIGITS = 6  # a wrong edit that agrees so far is rare, and only costs a call of the prover

_compiled = lru_cache(maxsize=8)(Formula)  # the side that an edit leaves alone


def suggest(lhs: Any, rhs: Any = None, assuming: Any = (), timeout: float | None = TIMEOUT) -> tuple[Suggestion, ...]:
    """The small edits of a false equation that are proved. The arguments are those of `prove`.

    It is empty if the equation is not refuted, or if no fix is found within ``timeout`` seconds.

    >>> for each in suggest("sum(binomial(n, k), k, 1, n) = 2^n"):
    ...     print(each.change)
    write 0 for 1 as the lower limit of the sum over k
    subtract 1 from the right side
    add 1 to the left side
    """
    for statement, conditions in statement_of(lhs, rhs, assuming).links:
        if (verdict := prove(statement, None, conditions, timeout)).status == "refuted" and statement.is_Equality:
            break
    else:
        return ()
    record = Record("the equation", "", verdict.statement.args, conditions)
    step = Step(Link("", verdict.statement.lhs, verdict.statement.rhs, instance=True), verdict)
    return fixes(Result(record, record.printed, verdict.status, (step,)), timeout)


def fixes(result: Result, timeout: float | None = TIMEOUT) -> tuple[Suggestion, ...]:
    """The edits of a refuted result's formula that pass the whole of its record's argument."""
    if result.status != "refuted":
        return ()
    if result.record.display:
        return tuple(islice(_fixes_of_display(result, seconds(timeout)), MOST))
    record, link, allowed = result.record, result.steps[-1].link, seconds(timeout)
    end, found = monotonic() + allowed, []
    domain = record.domain if link.domain is None else link.domain
    claim = Claim(link.lhs, link.rhs, domain)
    reals = set(claim.symbols) - set(claim.integers)
    points = _counterexamples(claim, domain, result.counterexample or {}, allowed * SHARE)
    # A side that is only a name can be neither edited nor proved, so the fixes are of the other sides.
    sides = tuple(side for side in result.sides if not is_named_quantity(side))
    place = sum(not any(map(is_named_quantity, step.verdict.statement.args)) for step in result.steps)
    for edit in edits(sides):
        if (left := end - monotonic()) <= 0:
            break
        with suppress(GibbsError):
            if _survives(record, edit.sides, place, points):
                fixed = decide(record, edit.sides, min(left, allowed * SHARE))
                # An edit that turns a real parameter into a count is proved on a smaller domain, which is no fix.
                if fixed and reals.isdisjoint(fixed.certificates[place - 1]["statement"]["integers"]):
                    found.append(Suggestion(edit.change, fixed))
    return tuple(found)


def _fixes_of_display(result: Result, allowed: float) -> Iterator[Suggestion]:
    """The edits of the refuted link's formulas. A probability or a mean stays, and its derived formula screens them."""
    record, verdict = result.record, result.steps[-1].verdict
    allowed *= max(record.passage.share, 1 / 2) if record.passage else 1
    end = monotonic() + allowed
    link, point = verdict.statement, verdict.counterexample or {}
    formulas = (link if verdict.derived is None else verdict.derived).args
    if not link.is_Equality:
        return
    letters = {name: Symbol(name) for name in parameters_of(record.model or "")} | symbols_in([link])
    for edit in edits(tuple(S.Zero if side.has(ModelSymbol) else side for side in link.args), letters.values()):
        i = int(edit.sides[0] == (S.Zero if link.lhs.has(ModelSymbol) else link.lhs))
        if (left := end - monotonic()) <= 0:
            return
        if link.args[i].has(ModelSymbol) or _differ(Link("", edit.sides[i], formulas[1 - i]), point):
            continue
        with suppress(GibbsError):
            sides = tuple(edit.sides[i] if side == link.args[i] else side for side in result.sides)
            fixed, where = _mended(result, sides, min(left, allowed * SHARE))
            if fixed is not None and integers_of(fixed.steps[len(result.steps) - 1].verdict) <= _integers(result):
                yield Suggestion(edit.change + where, fixed, as_written(record, sides, allowed * SHARE))


def _mended(result: Result, sides: Sides, timeout: float) -> tuple[Result | None, str]:
    """The result for these sides if they mend the display, and the range that they need, in words.

    In a document, links that could not be checked before may stay so, and a range may be left to the prose.
    """
    record, place, where = result.record, len(result.steps) - 1, ""
    if record.passage is None or record.display is None:
        return decide(record, sides, timeout) or None, where
    record = replace(record, passage=record.passage._replace(share=1))
    fixed = decide(record, sides, timeout)
    if fixed.status == "refuted" or len(fixed.steps) <= place:
        return None, where
    step, stated = fixed.steps[place], result.steps[place].link.domain or ()
    if (usual := (step.link.domain or ())[len(stated) :]) and not step.verdict and result.record.display:
        chains = (each._replace(conditions=(*each.conditions, *usual)) for each in result.record.display.chains)
        record = replace(record, display=replace(result.record.display, chains=tuple(chains)))
        fixed, where = decide(record, sides, timeout), f", for {', '.join(map(whole_text, usual))}"
    changed = [each for each in fixed.steps if not set(each.link.lhs.args).isdisjoint(set(sides) - set(result.sides))]
    is_mended = all(each.verdict or names_within(each.link.lhs) for each in changed) and fixed.status != "refuted"
    return fixed if is_mended and fixed.steps[place:] and fixed.steps[place].verdict else None, where


def _integers(result: Result) -> set[str]:
    """The symbols that its verdicts take for integers."""
    return {name for step in result.steps for name in integers_of(step.verdict)}


def _counterexamples(claim: Claim, domain: Any, least: Point, timeout: float) -> list[Point]:
    """The counterexample, after one with larger counts if there is one."""
    larger = [claim.symbols[name] >= least[name] + FURTHER for name in claim.integers if name in least]
    with suppress(GibbsError):
        if further := prove(claim.lhs, claim.rhs, (*domain, *larger), timeout).counterexample:
            return [further, least]
    return [least]


def _survives(record: Record, sides: Sides, place: int, points: list[Point]) -> bool:
    """False only if the link at this place, which the formula failed, certainly fails with these sides too."""
    links = iter(record.argument(*sides))
    link = record.witness(*sides) if record.witness else [next(links) for _ in range(place)][-1]
    return not any(_differ(link, point) for point in points)


def _differ(link: Link, point: Point) -> bool:
    """Whether the sides surely fail to agree. Values that are not rational are compared by certified digits."""
    try:
        sides = [_compiled(side) for side in (link.lhs, link.rhs)]
        left, right = (side.value(point) for side in sides)
        if left.is_Rational and right.is_Rational:
            return left != right
        left, right = (side.value(point, digits=DIGITS + 2) for side in sides)
        return bool(abs(left - right) * 10**DIGITS > abs(left) + abs(right))
    except GibbsError as error:
        return isinstance(error, Undefined)
