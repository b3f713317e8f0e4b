"""Whether a statement about a model has a value as its author wrote it.

A derivation cancels, as in x/x = 1, and so does the closing of its sums. So each division and each function in the
statement is taken as it is written, and the checker's test of definedness is run on it where it stands.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sympy
from sympy import Mul, Piecewise, Product, Sum, Symbol, oo
from sympy.core.function import AppliedUndef

from ..errors import GibbsError, Inapplicable
from ..notation import BigO, falling, rising
from ..notation.partition_sums import PartitionSum
from ..notation.random_counts import (
    Count,
    GivenSample,
    ModelSymbol,
    NewIndividuals,
    NewSpecies,
    NewSpeciesOfSize,
    Species,
    Summary,
    Weight,
)
from ..proving import Verdict
from ..proving.links import decide_link
from ..proving.prover import decide
from ..proving.simplifying.simplifier import spelled_out
from ..proving.statements.claims import Claim
from ..proving.statements.conditions import provisos_of, with_ranges
from ..proving.statements.domains import Domain, at_least, in_symbols, outermost
from ..terms.cases import UndefinedOn
from ..terms.deadline import OutOfTime, time_left, time_limit
from ..terms.letters import unused_names
from ..text import whole_text
from ..text.algebra import rebuilt, replaced
from .closing import Closing, with_linear_counts
from .indicators import with_named_indices
from .meaning import Meaning
from .means import time_of

# The share of the time that is left which one part may take.
SHARE = 0.2
# The functions that have a value wherever their arguments have.
_TOTAL = (AppliedUndef, Piecewise, sympy.exp, sympy.Abs, sympy.floor, sympy.ceiling, sympy.KroneckerDelta)
_FACTORIALS = (rising, falling, sympy.rf, sympy.ff, sympy.binomial, sympy.factorial, sympy.gamma, sympy.beta)
_BINDERS = (sympy.Limit, sympy.Integral, sympy.Derivative)


@dataclass(frozen=True)
class Definedness:
    """The provisos under which a statement has a value, or else the ``failure``: a verdict on a part that may not.

    It ``is_shown`` if the provisos exclude only isolated poles. Else some may fail at a whole sample.
    """

    provisos: tuple[str, ...] = ()
    is_shown: bool = True
    failure: Verdict | None = None


@dataclass(frozen=True)
class _Place:
    """Where a part stands: on a domain, within the ``ranges`` of sums, and under limits and integrals."""

    domain: Domain
    ranges: tuple[tuple[Any, Any, Any], ...] = ()
    binders: tuple[Any, ...] = ()
    counts: tuple[tuple[Symbol, Count], ...] = ()  # a symbol for each random count, of which some values have no chance
    is_random: bool = False  # whether it turns on the counts that the place is reached
    is_taken_apart: bool = False  # whether it lies in a formula that could not be judged whole
    valued: frozenset[Any] = frozenset()  # parts that are known to have a value

    def past(self, *parts: Any) -> "_Place":
        """The place, once it also turns on these."""
        return replace(self, is_random=self.is_random or sympy.Tuple(*parts).has(*(x for x, _ in self.counts)))


class _Finding(NamedTuple):
    """The verdict that a part has a value where it stands. It is `None` if nothing is known."""

    part: Any
    place: _Place
    verdict: Verdict | None


def definedness(meaning: Meaning, valued: Any = sympy.S.Zero) -> Definedness:
    """Whether each part of the statement has a value on the whole domain. Those of the formula ``valued`` have."""
    provisos: list[str] = []
    is_shown, doubt = True, None
    start = _Place(meaning.domain, binders=tuple(meaning.expr.atoms(BigO)), valued=frozenset(_fragile(valued)))
    for name, side in zip(("left", "right"), meaning.expr.args, strict=True):
        for part, place, verdict in _findings(side, start, meaning):
            if verdict is not None and not verdict:
                return Definedness(failure=_refutation(verdict, name, place))
            if not verdict and _divides_by_integers(part, place):
                reason = f"a side could not be shown to be defined: it has {whole_text(part)}"
                doubt = Verdict("undecided", meaning.expr, "", reason, cause="not shown to be defined")
            # The checker takes the sizes of blocks as generic, as it does any unknown function.
            is_shown &= verdict is not None and not (verdict.conditions and meaning.sizes and part.has(meaning.size))
            said = verdict.conditions if verdict else [_proviso(part)]
            provisos += (spelled_out(with_ranges(each, place.ranges), dict(place.counts)) for each in said)
    return Definedness(tuple(dict.fromkeys(provisos)), is_shown, doubt)


def _findings(expr: Any, place: _Place, meaning: Meaning) -> Iterator[_Finding]:
    """A formula with no symbol of the model is judged whole. Any other, or one that is too hard, is taken apart."""
    if isinstance(expr, BigO) or place.valued.issuperset(_fragile(expr)):
        return
    if isinstance(expr, sympy.Expr) and not expr.has(ModelSymbol, BigO) and not place.is_taken_apart:
        if (verdict := _verdict(expr, place, meaning)) is not None:
            yield _Finding(expr, place, verdict)
            return
        place = replace(place, is_taken_apart=True)
    for part, inside in _arguments(expr, place, meaning):
        yield from _findings(part, inside, meaning)
    if isinstance(expr, Sum | Product) and not sympy.Tuple(*expr.limits).has(oo, -oo):
        _, (index, low, high) = outermost(expr)
        if not place.domain.implies(at_least(high + 1, low)):  # Its limits may be reversed.
            verdict = _verdict(empty := Sum(0, (index, low, high)), place, meaning)
            yield from [] if verdict is None else [_Finding(empty, place, verdict)]
    elif _may_lack_a_value(expr):
        yield _Finding(expr, place, _verdict(expr, place, meaning))


def _fragile(expr: Any) -> Iterator[Any]:
    return filter(_may_lack_a_value, sympy.preorder_traversal(expr))


def _may_lack_a_value(expr: Any) -> bool:
    """Whether that may be so though all its arguments have values. The derivation answers for its own series."""
    if isinstance(expr, Sum | Product):
        return not (sympy.Tuple(*expr.limits).has(oo, -oo) and expr.has(ModelSymbol))
    if isinstance(expr, _BINDERS):
        return not expr.has(ModelSymbol)
    if expr.is_Pow:
        return not (expr.exp.is_Integer and expr.exp >= 0)
    return isinstance(expr, sympy.Function | PartitionSum) and not isinstance(expr, _TOTAL)


def _arguments(expr: Any, place: _Place, meaning: Meaning) -> Iterator[tuple[Any, _Place]]:
    """What must have a value for the expression to have one, and where."""
    if isinstance(expr, Piecewise):
        inside = place.past(*(case.cond for case in expr.args))
        yield from ((value, replace(inside, domain=domain)) for value, _, domain in place.domain.parts(expr))
    elif isinstance(expr, Summary):
        operands, inside = _with_counts_named(expr, place, meaning)
        yield from ((operand, inside) for operand in operands)
    elif isinstance(expr, Sum | Product):
        term, (old, low, high) = outermost(expr)
        taken = {x.name for x in (*meaning.symbols, *(each[0] for each in place.ranges))} | meaning.names - {old.name}
        index = Symbol(next(unused_names(taken, old.name, [old.name])), integer=True)
        domain, ranges = place.domain.within(index, low, high), (*place.ranges, (index, low, high))
        yield replaced(term, {old: index}), replace(place.past(low, high), domain=domain, ranges=ranges)
    elif isinstance(expr, _BINDERS):
        yield from [(expr.args[0], replace(place, binders=(*place.binders, expr)))] * expr.has(ModelSymbol)
    elif expr.is_Pow and not expr.exp.is_nonnegative and isinstance(expr.base, _FACTORIALS):
        yield from ((x, place) for x in (*expr.base.args, expr.exp))  # The reciprocal of a factorial's pole is 0.
    elif expr.is_Mul and expr.has(ModelSymbol):
        ours, plain = sympy.sift(expr.args, lambda factor: factor.has(ModelSymbol), binary=True)
        yield from ((x, place) for x in (Mul(*plain, evaluate=False), *ours))
    elif not isinstance(expr, PartitionSum):
        yield from ((x, place) for x in expr.args)


def _with_counts_named(summary: Summary, place: _Place, meaning: Meaning) -> tuple[list[Any], _Place]:
    """The operands with a symbol for each count, and the place at which those have any values that they could."""
    fixed = {x: x for part in summary.args for x in part.atoms(Summary)}
    names = (Symbol(x, integer=True) for x in unused_names(meaning.names | {x.name for x, _ in place.counts}, "C"))
    symbols = dict(zip(sympy.ordered(summary.atoms(Count)), names, strict=False))
    bounds = []
    for count, x in symbols.items():
        most = count.args[-2] if isinstance(count, NewSpecies | NewSpeciesOfSize | NewIndividuals) else time_of(count)
        is_positive = isinstance(count, Species) and (most is oo or place.domain.implies(at_least(most, 1)))
        bounds += [at_least(x, int(is_positive)), *([] if most is oo else [at_least(most, x)])]
    given = [x for x in sympy.And.make_args(summary.given) if not x.has(GivenSample, *fixed)]
    domain = place.domain.given(*bounds, *(in_symbols(x, symbols) for x in given))
    inside = replace(place, domain=domain, counts=(*place.counts, *((x, count) for count, x in symbols.items())))
    return [in_symbols(x, fixed | symbols) for x in summary.operands], inside


def _verdict(part: Any, place: _Place, meaning: Meaning) -> Verdict | None:
    """Proved if the part has a value wherever it stands, and refuted only if the statement then has none."""
    domain, is_exact = place.domain, not (place.past(part).is_random or place.is_taken_apart)
    with suppress(GibbsError, OutOfTime), time_limit(time_left() * SHARE):
        if part.has(ModelSymbol):
            part = rebuilt(part, [_formula(argument, domain, meaning) for argument in part.args])
        for binder in reversed(place.binders):
            variables = binder.args[1:2] if isinstance(binder, sympy.Limit | BigO) else binder.variables
            moving = [index for index, *ends in place.ranges if sympy.Tuple(*ends).has(*variables)]
            is_exact &= not moving
            if part.has(*variables) and not part.has(*moving):
                part = _under(binder, Mul(0, part, evaluate=False))
                domain = Domain(tuple(each for each in domain.conditions if not each.has(*variables)))
        (part,), domain, products = with_linear_counts([part], domain, meaning.names, None)

        def judge(claim: Claim) -> Verdict:
            try:
                return Verdict("proved", part, "", conditions=provisos_of(claim))
            except (GibbsError, Inapplicable, UndefinedOn) as error:
                is_quick = isinstance(error, UndefinedOn) or not part.has(Sum, PartitionSum, AppliedUndef)
                may_refute = is_exact and is_quick and not products
                found = decide(claim) if may_refute else None
                return found if found is not None and found.cause == "undefined" else Verdict("undecided", part, "")

        hypotheses = meaning.hypotheses_on(part)
        verdict = decide_link(sympy.Eq(part, part, evaluate=False), [*domain.conditions, *hypotheses], judge)
        if verdict.status != "undecided":
            return replace(verdict, conditions=tuple(spelled_out(each, products) for each in verdict.conditions))
    return None


def _formula(expr: Any, domain: Domain, meaning: Meaning) -> Any:
    formula = with_named_indices(meaning.written(expr, domain), meaning.names)
    return formula if meaning.setting.unknown else Closing(meaning.names, meaning.size).closed(formula, domain)


def _under(binder: Any, term: Any) -> Any:
    """The same limit, integral or derivative of another term. O() speaks of large values, as a limit does."""
    if isinstance(binder, BigO):
        return sympy.Limit(term, binder.args[1], oo)
    return binder.func(term, *binder.args[1:])


def _divides_by_integers(part: Any, place: _Place) -> bool:
    """Whether this divides by a plain formula with no real parameter, which a proviso would only restate."""
    is_plain = not (part.has(ModelSymbol, Sum, Product, AppliedUndef) or place.past(part).is_random)
    return bool(is_plain and part.is_Pow and part.exp.is_Integer and all(x.is_integer for x in part.free_symbols))


def _proviso(part: Any) -> str:
    """What a part that the checker cannot read must meet, in the author's own words."""
    part = in_symbols(part, {x: sympy.Function("V")(*x.args) for x in part.atoms(Weight)})  # as the prover has them
    return f"{whole_text(part.base)} != 0" if part.is_Pow and part.exp.is_Integer else f"{whole_text(part)} is finite"


def _refutation(verdict: Verdict, side: str, place: _Place) -> Verdict:
    inner = {x.name for x, *_ in (*place.ranges, *place.counts)}
    point = verdict.counterexample or {}
    where = ", ".join(f"{x} = {point[x.name]}" for x, *_ in place.ranges if x.name in point)
    reason = verdict.reason.replace("left", side, 1) + f" where {where}" * bool(where)
    return replace(verdict, reason=reason, counterexample={x: value for x, value in point.items() if x not in inner})
