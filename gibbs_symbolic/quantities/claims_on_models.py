"""`prove`, for statements that may speak of a model."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy
from sympy import Product, Sum, oo

from ..errors import OutOfScope
from ..notation import BigO
from ..notation.random_counts import Count, ModelSymbol, Summary
from ..proving import Verdict
from ..proving.links import decide_link
from ..proving.prover import decide
from ..proving.simplifying.simplifier import Simplifier, equal_by_parts
from ..proving.statements.claims import Claim
from ..proving.statements.domains import in_symbols
from ..terms.deadline import OutOfTime, time_left, time_limit
from ..text import assignments_text, whole_text
from ..text.algebra import replaced
from .closing import Closing, with_linear_counts
from .enumeration import MOST_INDIVIDUALS, enumerated
from .indicators import with_one_index
from .meaning import Meaning
from .means import starts_in
from .setting import Setting
from .term_by_term import equal_term_by_term, is_multiple_of_a_sum, without_dividing_sums
from .written_parts import definedness

# The shares of the time that is left for a proof straight from the derivation, after rearranging, and for all.
DIRECT, REARRANGED, PROOFS = 0.25, 0.6, 0.8
# The share for looking for a point with no value, once a claim is proved where it has one.
PARTS_NOT_SHOWN = 0.1
_POINTS_NAMED = 3
_DECIDED = ("proved", "refuted")


def decide_on_model(link: Any, conditions: list[Any], setting: Setting) -> Verdict:
    """The verdict on one link, within the time limit that is in force."""
    try:
        meaning = Meaning.of(link, conditions, setting, is_claim=True)
    except (OutOfScope, OutOfTime) as error:
        return _undecided(link, error)
    try:
        verdict = _as_written(_of_formula(meaning), meaning)
    except OutOfTime as error:  # Until the author's own parts are known to have values, nothing is decided.
        verdict = _undecided(link, error)
    if verdict.status in ("undecided", "checked") and link.has(ModelSymbol) and not link.has(BigO):
        verdict = _by_enumeration(meaning, verdict)
    return as_stated(verdict, meaning, link)


def _of_formula(meaning: Meaning) -> Verdict:
    """The verdict on the derived formula. A counterexample is one of a real model."""
    try:
        with time_limit(time_left() * PROOFS):
            verdict = _by_derivation(meaning)
    except (OutOfScope, OutOfTime) as error:
        return _undecided(meaning.expr, error)
    if verdict.status != "refuted":
        return verdict
    return _without_idle_weights(verdict, meaning) if _refutes(verdict, meaning) else _no_proof(meaning)


def _refutes(verdict: Verdict, meaning: Meaning) -> bool:
    return _is_a_model(verdict, meaning) and not _may_have_no_chance(verdict, meaning)


def _as_written(verdict: Verdict, meaning: Meaning) -> Verdict:
    """The verdict on the derived formula, as one on the author's own, in which nothing has cancelled."""
    if verdict.cause == "undefined":
        return verdict
    if verdict.status == "refuted" and not _is_at_a_pole(verdict, meaning):
        return verdict
    found = definedness(meaning)
    if found.failure is not None and found.failure.status == "refuted":
        return found.failure if _refutes(found.failure, meaning) else _no_proof(meaning)
    if verdict.status == "refuted":  # An isolated pole is no counterexample, but there may be one elsewhere.
        apart = (sympy.Ne(x, value, evaluate=False) for x, value in _point(verdict, meaning) if not x.is_integer)
        other = _of_formula(replace(meaning, domain=meaning.domain.given(*apart)))
        return other if other.status == "refuted" and not _is_at_a_pole(other, meaning) else _no_proof(meaning)
    if not verdict:
        return verdict
    if found.failure is not None:
        return found.failure
    if _has_lost_infinity(meaning):
        return Verdict("undecided", meaning.expr, "", "out of scope: infinite moments cancel", cause="out of scope")
    if not found.is_shown:
        with time_limit(time_left() * PARTS_NOT_SHOWN):
            if (tried := _by_enumeration(meaning, verdict)).status == "refuted":
                return tried
    return replace(verdict, conditions=tuple(dict.fromkeys((*verdict.conditions, *found.provisos))))


def _point(verdict: Verdict, meaning: Meaning) -> list[tuple[Any, Any]]:
    point = verdict.counterexample or {}
    return [(x, point[x.name]) for x in sympy.ordered(meaning.symbols) if x.name in point]


def _is_at_a_pole(verdict: Verdict, meaning: Meaning) -> bool:
    """Whether the statement has no value at the counterexample."""
    there = meaning.domain.given(*(sympy.Eq(x, value, evaluate=False) for x, value in _point(verdict, meaning)))
    failure = definedness(replace(meaning, domain=there), valued=verdict.statement).failure
    return failure is not None and failure.status == "refuted"


def _has_lost_infinity(meaning: Meaning) -> bool:
    """Whether a moment is infinite on a part of the domain, and the formula no longer shows it."""
    moments = (x for x in meaning.expr.atoms(Summary) if x.has(oo) and x.free_symbols <= meaning.symbols)
    return not any(map(_is_cut, meaning.formula.atoms(sympy.Piecewise))) and any(
        _is_cut(meaning.written(x, meaning.domain)) for x in moments
    )


def _no_proof(meaning: Meaning) -> Verdict:
    return Verdict("undecided", meaning.expr, "", "no proof found", cause="no proof")


def as_stated(verdict: Verdict, meaning: Meaning, link: Any) -> Verdict:
    """The verdict on a formula, as one on the statement that it is the meaning of."""
    free = sympy.Tuple(*sympy.ordered(meaning.symbols))
    claim = Claim(free, sympy.S.Zero, meaning.conditions)
    domain = claim.domain
    if meaning.sizes:
        size, blocks, total = meaning.sizes.function, meaning.sizes.blocks, meaning.sizes.total
        domain += f", {size(1)} + ... + {size(blocks)} = {total}"
    provisos = (each for each in verdict.conditions if not (meaning.sizes and "taken to be integers" in each))
    support = [f"on the support, {', '.join(map(str, meaning.support))}"] if meaning.support else []
    return replace(
        verdict, statement=link, domain=domain, integers=tuple(claim.integers), conditions=(*support, *provisos)
    )


def _undecided(link: Any, error: OutOfScope | OutOfTime) -> Verdict:
    if isinstance(error, OutOfTime):
        return Verdict("undecided", link, "", "out of time: a larger timeout may decide it", cause="out of time")
    return Verdict("undecided", link, "", f"no derivation is known: {error}", cause="out of scope")


def _by_derivation(meaning: Meaning) -> Verdict:
    """One certificate from the derivation to the claim if that is quick, and else one for each sum and one more."""
    if any(side is oo for side in meaning.formula.args):
        return _infinite(meaning.formula)
    formula, meaning = _finite_part(meaning)
    ways = [(_directly, DIRECT), (_by_rearranging, REARRANGED)]
    for way, share in ways[::-1] if any(big.function.has(Sum) for big in formula.atoms(Sum)) else ways:
        with suppress(OutOfTime), time_limit(time_left() * share):
            if (verdict := way(formula, meaning)) is not None and verdict.status in _DECIDED:
                return replace(verdict, derived=formula)
    closing = Closing(meaning.names, meaning.size)
    closed = formula if meaning.setting.unknown else closing.closed(formula, meaning.domain)
    is_equation = isinstance(closed, sympy.Eq) and not closed.has(sympy.Limit, BigO)
    found = _by_simplifying(closed, meaning, closing.lemmas) if is_equation and closed.has(Sum, Product) else None
    verdict = found or _decided(closed, meaning)
    if verdict.cause == "out of scope" and is_equation and not closed.has(Sum, Product):
        verdict = _by_simplifying(closed, meaning, closing.lemmas) or verdict
    if verdict.cause == "out of scope" and is_equation and not all(map(is_multiple_of_a_sum, closed.args)):
        verdict = _term_by_term(closed, meaning) or verdict  # Each side is one term, with no product of counts.
    if verdict.cause == "out of scope" and not meaning.setting.unknown:
        with suppress(OutOfScope):  # The prover does not know these weights, but the claim may hold for all.
            return _by_derivation(replace(meaning, setting=meaning.setting.general())) or verdict
    conditions = (each for step in (*closing.lemmas, verdict) for each in step.conditions)
    proof: dict[str, Any] = (
        {"lemmas": tuple(closing.lemmas), "conditions": tuple(dict.fromkeys(conditions))} if verdict else {}
    )
    return replace(verdict, derived=formula, **proof)


def _directly(formula: Any, meaning: Meaning) -> Verdict | None:
    return _decided(formula, meaning) if _is_linear(formula) else None


def _by_rearranging(formula: Any, meaning: Meaning) -> Verdict | None:
    """A proof with the denominators cleared if the author divides by a sum, and else term by term."""
    if not isinstance(formula, sympy.Eq) or not all(side.has(Sum) for side in formula.args):
        return None
    if isinstance(meaning.expr, sympy.Eq) and without_dividing_sums(meaning.expr)[1]:
        cleared, divisors = without_dividing_sums(formula)
        verdict = _decided(cleared, meaning)
        return replace(verdict, conditions=(*verdict.conditions, *(f"{whole_text(x)} != 0" for x in divisors))) or None
    return _term_by_term(formula, meaning) if all(map(is_multiple_of_a_sum, formula.args)) else None


def _term_by_term(formula: sympy.Eq, meaning: Meaning) -> Verdict | None:
    return equal_term_by_term(
        formula, meaning.domain, meaning.names, lambda claim, part: _decided(claim, replace(meaning, domain=part))
    )


def _finite_part(meaning: Meaning) -> tuple[Any, Meaning]:
    """The formula without the cases in which a moment is infinite, and the meaning on the domain that is left."""
    formula, domain = meaning.formula, meaning.domain
    if isinstance(formula, sympy.Eq) and all(map(_is_cut, formula.args)):
        (left, one), (right, other) = (side.args[0] for side in formula.args)
        if domain.given(one).implies(other) and domain.given(other).implies(one):
            return sympy.Eq(left, right, evaluate=False), replace(meaning, domain=domain.given(one))
    # Elsewhere the moment's series diverges, and the prover says so.
    stated = {x for x in meaning.expr.atoms(sympy.Piecewise) if _is_cut(x)}
    series = {x: x.args[0].expr for x in formula.atoms(sympy.Piecewise) - stated if _is_cut(x) and x.has(Sum)}
    return in_symbols(formula, series), meaning


def _is_cut(x: Any) -> bool:
    """Whether this is a moment with a case in which it is infinite."""
    return isinstance(x, sympy.Piecewise) and len(x.args) == 2 and x.args[1].args == (oo, sympy.true)


def _by_simplifying(formula: sympy.Eq, meaning: Meaning, lemmas: list[Verdict]) -> Verdict | None:
    """The last step of a proof that the sides have one simplest form. The steps before it join the lemmas."""
    simplifier = Simplifier()
    sides = [sympy.expand_power_base(with_one_index(side, meaning.names)) for side in formula.args]
    sides, domain, _ = with_linear_counts(sides, meaning.domain, meaning.names, meaning.size)
    with time_limit(time_left() / 2):
        left, right = (simplifier.simplified(side, domain) for side in sides)
    if verdict := equal_by_parts(left, right, domain):
        lemmas += simplifier.lemmas
    return verdict


def _is_linear(formula: Any) -> bool:
    """Whether it is an equation in which no sums are multiplied or divided, and no limit is taken."""
    powers = (each for each in formula.atoms(sympy.Pow) if each.has(Sum))
    products = (each for each in formula.atoms(sympy.Mul) if sum(factor.has(Sum) for factor in each.args) > 1)
    return isinstance(formula, sympy.Eq) and not (formula.has(sympy.Limit, BigO) or [*powers, *products])


def _decided(formula: Any, meaning: Meaning) -> Verdict:
    """The prover's verdict. It can only refute the claim where it has been told all the conditions."""
    return decide_link(formula, [*meaning.fixed_conditions, *meaning.hypotheses_on(formula)], decide)


def _infinite(formula: Any) -> Verdict:
    left, right = formula.args
    if left == right:
        reason = "the derivation makes both sides infinite, which has no certificate"
        return Verdict("checked", formula, "", reason, cause="no proof")
    finite = right if left is oo else left
    if isinstance(formula, sympy.Eq) and not finite.has(oo):
        return Verdict(
            "refuted", formula, "", "one side is infinite and the other is not", counterexample={}, cause="false"
        )
    return Verdict("undecided", formula, "", "out of scope: a side is infinite", cause="out of scope")


def _is_a_model(verdict: Verdict, meaning: Meaning) -> bool:
    """Whether the prover's counterexample is one of a real model, and of a real sample."""
    point = verdict.counterexample or {}
    if meaning.sizes:
        return False
    if meaning.setting.unknown is None or meaning.setting.unknown.name not in point:
        return True
    alpha = meaning.setting.alpha
    return (alpha.xreplace({x: point[x.name] for x in alpha.free_symbols}) >= 0) is sympy.true  # Pitman-Yor's weights


def _without_idle_weights(verdict: Verdict, meaning: Meaning) -> Verdict:
    """The counterexample without its weights, if they cancel there, so that it is one in every Gibbs model."""
    weights, point = meaning.setting.unknown, dict(verdict.counterexample or {})
    if weights is None or point.pop(weights.name, None) is None:
        return verdict
    values = {x: point[x.name] for x in verdict.derived.free_symbols if x.name in point}
    sides = [replaced(side, values) for side in verdict.derived.args]
    is_short = all(not x.is_Integer or abs(x) <= MOST_INDIVIDUALS for x in values.values())
    is_finite = not any(side.has(oo, sympy.Integral, sympy.Limit) for side in sides)
    is_idle = is_short and is_finite and not any(side.doit().has(weights) for side in sides)
    return replace(verdict, counterexample=point) if is_idle else verdict


def _may_have_no_chance(verdict: Verdict, meaning: Meaning) -> bool:
    """Whether a side may be undefined only on account of an event that has no chance, which refutes nothing."""
    parts = (part for summary in meaning.expr.atoms(Summary) for part in sympy.And.make_args(summary.given))
    by_bayes = any(part is not sympy.true and not [*starts_in(part, sympy.S.One)] for part in parts)
    divides = any(x.base.has(Count) and not x.exp.is_nonnegative for x in meaning.expr.atoms(sympy.Pow))
    return verdict.cause == "undefined" and (by_bayes or divides)


def _by_enumeration(meaning: Meaning, verdict: Verdict) -> Verdict:
    trial = enumerated(meaning)
    if trial.undefined:
        point, reason = trial.undefined
        return Verdict("refuted", verdict.statement, "", reason, counterexample=point, cause="undefined")
    if trial.failed:
        point, *sides = trial.failed
        left, right = (whole_text(x) if abs(x.p) + x.q < 10**30 else f"about {x.evalf(15)}" for x in sides)
        reason = f"by enumerating the partitions, the left side is {left} and the right side is {right}"
        return Verdict("refuted", verdict.statement, "", reason, counterexample=point, cause="false")
    if not trial.agreed:
        return verdict
    points = map(assignments_text, trial.agreed[-_POINTS_NAMED:])
    reason = f"{verdict.reason.split('; the sides are equal')[0]}; by enumerating the partitions, it holds at"
    reason += f" {len(trial.agreed)} points, such as {'; '.join(points)}"
    return Verdict("checked", verdict.statement, "", reason, cause=verdict.cause)
