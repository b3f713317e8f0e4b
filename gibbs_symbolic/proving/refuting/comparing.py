"""Whether a relation holds between two formulas at one point: by exact values, or else by enclosures."""

from enum import Enum
from typing import Any, NamedTuple

import sympy
from flint import arb

from ...arithmetic import decimal_text, to_sympy, working_precision
from ...errors import Divergent, OutOfScope, Undefined
from ...evaluation import Formula
from ...evaluation.in_balls import BALLS

# Values that are not rational agree if their enclosures do to this many digits.
DIGITS = 30
# The precisions to try, in bits. Values that may both be 0 agree only at the last, if they are below 2**-ZERO_BITS.
PRECISIONS, ZERO_BITS = (160, 400, 1000), 300

Values = dict[str, Any]


class Outcome(Enum):
    EXACT = "holds, by exact values or by enclosures that lie apart"
    CLOSE = "holds as far as the enclosures show"
    TIED = "is strict, and the enclosures cannot be told apart"
    FAILS = "is false"


class Comparison(NamedTuple):
    outcome: Outcome
    reason: str = ""
    undefined: Undefined | None = None


def compare(sides: list[Formula], relation: str, values: Values, names: tuple[str, str]) -> Comparison:
    """The relation is ``=``, ``>=`` or ``>``. Raises `OutOfScope` or `TooLarge` where the values tell nothing."""
    exact: list[Any] = []
    for precision in (None, *PRECISIONS):
        found = []
        for name, side in zip(names, sides, strict=True):
            try:
                found.append(_value(side, values, precision))
            except Undefined as error:
                if isinstance(error, Divergent) and any(each.expr.is_infinite for each in sides):
                    raise OutOfScope("what diverges is said to be infinite") from None
                return Comparison(Outcome.FAILS, f"the {name} side is undefined ({error})", error)
        if precision is None:
            if all(x.is_Rational for x in found) or all(x in (sympy.oo, -sympy.oo) for x in found):
                sign = 0 if found[0] == found[1] else 1 if found[0] > found[1] else -1
                return _by_sign(sign, relation, found, names)
            exact = found
            continue
        with working_precision(precision):
            if (result := _by_enclosures(found, relation, exact, precision, names)) is not None:
                return result
    if relation == ">" and _are_close(*found):
        return Comparison(Outcome.TIED)
    raise OutOfScope("the enclosures of the sides are too wide")


def _value(side: Formula, values: Values, precision: int | None) -> Any:
    if precision is None:
        return side.value(values)
    with working_precision(precision):
        return side.value_in(BALLS, values)


def _by_enclosures(
    found: list[arb], relation: str, exact: list[Any], precision: int, names: tuple[str, str]
) -> Comparison | None:
    left, right = found
    if left > right or left < right:
        shown = [arb(0) if x == 0 else ball for x, ball in zip(exact, found, strict=True)]
        return _by_sign(1 if left > right else -1, relation, shown, names)
    if not (left.is_finite() and right.is_finite()):
        return None
    if exact[0] == exact[1]:
        return _by_sign(0, relation, found, names)
    is_settled = _are_close(left, right) and (precision > PRECISIONS[0] or not left.contains(0))
    return Comparison(Outcome.CLOSE) if is_settled and relation != ">" else None


def _are_close(left: arb, right: arb) -> bool:
    if left.contains(0) and right.contains(0):
        return bool(abs(left) + abs(right) < arb(2) ** -ZERO_BITS)
    return bool(abs(left - right).abs_upper() * 10**DIGITS < abs(left))


def _by_sign(sign: int, relation: str, found: list[Any], names: tuple[str, str]) -> Comparison:
    """The comparison, given the sign of the first value less the second."""
    if sign in {"=": (0,), ">=": (0, 1), ">": (1,)}[relation]:
        return Comparison(Outcome.EXACT)
    texts = dict(zip(names, map(_brief, found), strict=True))
    reason = f"the left side is {texts['left']} and the right side is {texts['right']}"
    if sign and texts["left"] == texts["right"]:
        difference = found[0] - found[1]
        reason += f", and they differ by {_brief(difference if names[0] == 'left' else -difference)}"
    return Comparison(Outcome.FAILS, reason)


def _brief(value: Any) -> str:
    """A rational in full if it is short; anything else to 15 digits, or as an enclosure if it has fewer."""
    if isinstance(value, arb):
        if not value.is_finite():
            return "oo" if value > 0 else "-oo"
        if value.is_zero():
            return "0"
        if value.contains(0) and value.rad() < arb(10) ** -DIGITS:
            return "about 0"
        if value.rel_accuracy_bits() < 55 or abs(value.mid().man_exp()[1]) > 10**6:
            return str(value.str(15))
        return f"about {decimal_text(to_sympy(value.mid().fmpq()), 15)}"
    if not value.is_Rational or max(abs(value.p), value.q) < 10**DIGITS:
        return str(value)
    return f"about {decimal_text(value, 15)}"
