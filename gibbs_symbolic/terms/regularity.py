"""Showing that an expression has a real value at every point of a cell, and not only for generic parameters."""

from ..errors import Inapplicable
from .cases import UndefinedOn
from .cells import Cell
from .definedness import Binding, require_defined
from .expressions import nodes, variables_of
from .normal_form import Proviso, Reader
from .polynomials import Poly
from .sequences import rules_of
from .signs import sign_of
from .syntax import (
    Add,
    Binomial,
    Call,
    Derivative,
    Entry,
    Exp,
    Expr,
    Falling,
    Gamma,
    Harmonic,
    Integral,
    Log,
    NestedLog,
    Rising,
)


def is_met(proviso: Proviso, reader: Reader) -> bool:
    """Whether signs alone show the proviso to hold. Euler's number is the root of no polynomial."""

    def positive(*forms: Poly) -> bool:
        return all(reader.implies(form, strict=True) for form in forms)

    def of_one_sign(*forms: Poly) -> bool:
        return positive(*forms) or positive(*(-form for form in forms))

    subject, ring = proviso.subject, reader.ring
    match subject:
        case _ if variables_of(subject).isdisjoint(ring.parameters):
            return not isinstance(subject, Call)
        case Poly():
            return of_one_sign(subject)
        case Add() | Exp():
            return bool(sign_of(subject, ring, reader.implies))
        case Gamma(x):
            return not proviso.divisor and positive(x)
        case Harmonic(x):
            return positive(x + 1)
        case Entry(arguments):
            return (margin := rules_of(subject).positive_if(*arguments)) is not None and positive(margin)
        case Binomial(x, k):
            return not proviso.divisor or of_one_sign(x, x - k + 1) or positive(x - k + 1)
        case Rising(x, n, step) | Falling(x, n, step):
            # The factors above the line are x + i step for 0 <= i < n, and those below it have n <= i < 0.
            step = step if isinstance(subject, Rising) else -step
            first, last, count = (x, x + step * (n - 1), n) if proviso.divisor else (x - step, x + step * n, -n)
            outward = step if proviso.divisor else -step
            return (
                reader.implies(-count)
                or of_one_sign(first, last)
                or of_one_sign(first, outward)
                or of_one_sign(last, -outward)
            )
    return False


def require_regular(expr: Expr, cell: Cell) -> None:
    """Raise unless at each point the expression is real, and is continuous in the parameters nearby.

    So it is if it is defined with every proviso met, and takes logarithms and roots of positive numbers only.
    """
    ring = cell.ring
    unknown = (call for call in nodes(expr, Call) if any(x.has_parameters for x in call.arguments))
    if any(unknown) or any(nodes(expr, Integral, Derivative)):
        raise Inapplicable("an inequality that holds an integral, a derivative or an unknown function of a parameter")
    for poly in nodes(expr, Poly):
        if poly.is_fraction and not all(sign_of(x, ring, cell.implies) for x, e in poly.factors[1] if e < 0):
            raise UndefinedOn("a division by what may be zero", cell)

    def listen(reader: Reader, within: tuple[Binding, ...]) -> None:
        if not all(is_met(proviso, reader) for proviso in reader.provisos):
            raise UndefinedOn("a pole at some value of a parameter", reader.cell)
        for term in reader.all_terms:
            bases = [key for key, exponent in term.powers.items() if not exponent.is_integer]
            arguments = [key.x for key, _ in term.of_kind(Log, NestedLog)]  # type: ignore[attr-defined]
            if any(sign_of(x, ring, reader.implies) != 1 for x in (*bases, *arguments)):
                raise UndefinedOn("a root or a logarithm of what may not be positive", reader.cell)

    require_defined(expr, cell, listen)
