"""Limits of terms and convergence of series, by Stirling's formula."""

from typing import NamedTuple

from flint import fmpq

from ..errors import Inapplicable
from .cases import Split, UndefinedOn
from .cells import Cell
from .collect import groups, reflected, residual
from .expressions import variables_of
from .normal_form import Reader
from .polynomials import Poly
from .syntax import Binomial, Expr, Falling, Gamma, Harmonic, Log, Rising
from .term import Term, product


class Eventually(Reader):
    """Reads for all large values of one variable, of which the cell says nothing."""

    def __init__(self, cell: Cell, index: int) -> None:
        super().__init__(cell)
        self.index = index

    def implies(self, form: Poly, strict: bool = False) -> bool:
        if self.index in form.variables:
            return self.cell.implies(form.lead(self.index), strict=True)
        return self.cell.implies(form, strict)

    def is_nonnegative(self, x: Poly) -> bool:
        if self.index in x.variables and x.slope(self.index).variables:
            raise Inapplicable("an argument in a limit or a series is not linear in the index")
        return super().is_nonnegative(x)

    def is_integer(self, x: Poly) -> bool:
        if not x.has_parameters and not (x - x.substitute({self.index: self.ring.zero})).is_integer:
            raise Inapplicable("an argument in a limit or a series moves by a fraction of the index")
        return super().is_integer(x)

    def _require_some_nonzero(self, candidates: list[Poly]) -> None:
        super()._require_some_nonzero([x.lead(self.index) for x in candidates])

    def require_nonzero(self, x: Poly) -> None:
        lead = x.lead(self.index) if x else x
        super().require_nonzero(lead)
        for factor, _ in x.factors[1]:
            if self.index in factor.variables:
                self._require_one_sign(factor.lead(self.index))

    def _factorial(self, expr: Rising | Falling | Binomial, power: int) -> list[Term]:
        if not isinstance(expr, Binomial) and expr.step and self.index in variables_of(expr):
            self._require_one_sign(expr.step)
        return super()._factorial(expr, power)

    def _require_one_sign(self, x: Poly) -> None:
        """Where a leading coefficient or a step is zero, a limit can jump. So here generic is not enough."""
        for factor, _ in x.factors[1]:
            if factor.has_parameters and not any(self.cell.implies(side, strict=True) for side in (factor, -factor)):
                raise Inapplicable(
                    "a leading coefficient or a step in a limit or a series may be zero: assume its sign"
                )


class Growth(NamedTuple):
    """A term is ``lead * k!**factorials * rate**k * k**exponent``, times its harmonic numbers and a factor near 1."""

    factorials: int
    rate: Term
    exponent: Poly
    lead: Term
    harmonics: list[Harmonic]


def _whole_slope(x: Poly, k: int) -> int:
    if (slope := x.slope(k).whole) is None:
        raise Inapplicable("a term of a limit or a series is not hypergeometric")
    return slope


def _growth(term: Term, eventually: Eventually) -> Growth:
    """Each polynomial stands for its leading term. Below the line, that must be nowhere zero, however it got there."""
    ring, k = term.ring, eventually.index
    for x, _ in term.gammas():
        if _whole_slope(x, k) < 0:
            if x.is_integer or k in (x - x.integer_part).variables:
                raise Inapplicable("a term of a limit or a series is not hypergeometric")
            term = reflected(term, x)
    factorials, count, harmonics = 0, 0, []
    rate, lead, exponent = Term(ring), Term(ring, term.scale), ring.zero
    for key, e in term.factors.items():
        if k not in variables_of(key):
            lead.bump(key, e)
        elif isinstance(key, Poly):
            if e < 0:
                eventually.require_nonzero(key)
            lead.include(key.lead(k), e)
            exponent += key.degree(k) * e
        elif isinstance(key, Gamma):
            # Gamma(ak + b) ~ sqrt(2 pi) (ak)^(ak + b - 1/2) exp(-ak)
            a = _whole_slope(key.x, k)
            power = (key.x - ring.variables[k] * a - ring.number(fmpq(1, 2))) * e
            factorials, count, exponent = factorials + a * e, count + e, exponent + power
            rate.include(ring.number(a), a * e)
            lead *= Term(ring, a).raised(power)
        elif isinstance(key, Harmonic) and e > 0 and _whole_slope(key.x, k) > 0:
            harmonics += [key] * e
        else:
            raise Inapplicable(f"the growth of a {key.head} in a limit or a series is not known")
    for key, power in term.powers.items():
        if k in variables_of(key) or (k in power.variables and not isinstance(key, Poly)):
            raise Inapplicable("a term of a limit or a series is not hypergeometric")
        slope = _whole_slope(power, k)
        rate.include(key, slope)
        lead.include_power(key, power - ring.variables[k] * slope)
    half = ring.number(fmpq(1, 2))
    lead = lead.include(Gamma(half), count) * Term(ring, 2).raised(half * count)
    return Growth(factorials, rate, exponent, lead, harmonics)


def growths(body: Expr, k: int, cell: Cell) -> list[Growth]:
    """The growth of each group of similar terms that does not fall off at least geometrically."""
    found, ring, eventually = [], cell.ring, Eventually(cell, k)
    for common, (cofactor,) in groups([eventually.terms(body)]):
        growth = _growth(common.include(ring.poly(cofactor)), eventually)
        if growth.factorials < 0:
            continue
        top, bottom = ring.number(growth.rate.scale), ring.one
        for poly, e in growth.rate.polys():
            for _ in range(abs(e)):
                top, bottom = (top * poly, bottom) if e > 0 else (top, bottom * poly)
        margin = bottom * bottom - top * top
        if growth.factorials > 0 or (margin and not cell.implies(margin, strict=True)):
            beyond = [top - bottom, -top - bottom]
            doubt = next((cell.given(x) for x in beyond if x.is_linear and not cell.given(x).is_empty), cell)
            raise UndefinedOn("terms that may grow geometrically or faster", doubt)
        if not margin:
            found.append(growth)
    return found


def _require_negative(exponent: Poly, cell: Cell, what: str) -> None:
    if not cell.implies(-exponent, strict=True):
        if exponent.is_linear and not exponent.has_parameters and not cell.implies(exponent):
            raise Split(exponent)
        raise UndefinedOn(what, cell.given(exponent) if exponent.is_linear else cell)


def require_convergent(body: Expr, k: int, cell: Cell, absolutely: bool = False) -> None:
    for growth in growths(body, k, cell):
        alternating = growth.rate.scale < 0 and not absolutely
        _require_negative(growth.exponent + (0 if alternating else 1), cell, "a series that may diverge")


def limit_terms(body: Expr, k: int, cell: Cell) -> list[Term]:
    """H(sk + b) is log k + log s + Euler's constant + o(1), so the coefficients of such numbers must cancel."""
    found, unbounded = [], []
    for _, rate, exponent, lead, harmonics in growths(body, k, cell):
        if exponent or rate.scale < 0 or len(harmonics) > 1 or any(key.order.whole != 1 for key in harmonics):
            _require_negative(exponent, cell, "a limit that may not exist")
        elif harmonics:
            unbounded.append(lead)
            found += product([lead], Reader(cell).terms(Log(harmonics[0].x.slope(k))))
        else:
            found.append(lead)
    if residual(unbounded):
        raise UndefinedOn("a limit that may not exist", cell)
    return found
