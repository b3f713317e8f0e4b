"""Reading an expression for all large values of one variable."""

from ..errors import Inapplicable
from .cases import Split, UndefinedOn, forced
from .cells import Cell
from .collect import combined
from .expressions import add, as_poly, variables_of
from .gammas import GammaForm
from .normal_form import Reader
from .polynomials import Poly
from .signs import sign_of
from .syntax import Add, Binomial, Exp, Expr, Falling, Gamma, Harmonic, Log, NestedGamma, NestedLog, Power, Rising
from .term import Term


class Unordered(UndefinedOn):
    """The order of growth turns on a `form` that could not be shown to be positive."""

    def __init__(self, reason: str, cell: Cell, form: Poly) -> None:
        super().__init__(reason, cell)
        self.form = form


class Eventually(Reader):
    """Reads for all large values of one variable, of which the cell says nothing. They are whole unless `real`.

    A power or a reciprocal that has no normal form, such as 1/(1 + log k), stays one factor. Those are listed in
    `unread`, and have a value only if an expansion shows it.
    """

    def __init__(self, cell: Cell, index: int, real: bool = False) -> None:
        super().__init__(cell)
        self.index, self.real = index, real
        self.unread: list[tuple[Expr, int]] = []

    def implies(self, form: Poly, strict: bool = False) -> bool:
        if self.index in form.variables:
            form, strict = form.lead(self.index), True
        if self.ring.e.variables[0] in form.variables:
            e = self.ring.e * 1000
            return self.cell.given(e - 2718, 2719 - e, strict=True).implies(form, strict)
        return self.cell.implies(form, strict)

    def require_positive(self, form: Poly, otherwise: str) -> None:
        """For a form that is free of the variable. Where it is zero or negative for some integers, ask for cases."""
        if self.implies(form, strict=True):
            return
        sides = [side for factor, _ in form.factors[1] if factor.is_linear for side in (factor, -factor)]
        for side in sides:
            if not side.has_parameters and not any(self.cell.implies(x, strict=True) for x in (side, -side)):
                if cases := forced(self.cell):
                    raise cases
                if not self.cell.implies(-form) and not self.cell.implies(side):
                    raise Split(side)
        parts = (self.cell.given(side) for side in sides)
        raise Unordered(otherwise, next((x for x in parts if not x.is_empty and x.implies(-form)), self.cell), form)

    def rising_slope(self, x: Poly) -> Poly:
        """The slope of an argument that must grow linearly."""
        if self.index in (slope := x.slope(self.index)).variables:
            raise Inapplicable("an argument in a limit or a series is not linear in the index")
        self.require_positive(slope, "an argument in a limit or a series that may not grow")
        return slope

    def is_nonnegative(self, x: Poly) -> bool:
        if self.index in x.variables and x.slope(self.index).variables:
            raise Inapplicable("an argument in a limit or a series is not linear in the index")
        return super().is_nonnegative(x)

    def is_integer(self, x: Poly) -> bool:
        """An argument that is whole for only some large values counts as not whole if it grows, past all poles."""
        if self.index in x.variables and not x.has_parameters:
            if self.real:
                return False
            if not (x - x.substitute({self.index: self.ring.zero})).is_integer:
                if self.implies(x):
                    return False
                raise Inapplicable("an argument in a limit or a series falls by a fraction of the index")
        return super().is_integer(x)

    def _require_some_nonzero(self, candidates: list[Poly]) -> None:
        super()._require_some_nonzero([x.lead(self.index) for x in candidates])

    def require_nonzero(self, x: Poly) -> None:
        lead = x.lead(self.index) if x else x
        super().require_nonzero(lead)
        for factor, _ in x.factors[1]:
            if self.index in factor.variables:
                self._require_one_sign(factor.lead(self.index))

    def _terms(self, expr: Expr, power: int) -> list[Term]:
        if isinstance(expr, NestedGamma):
            if (x := as_poly(add(self.ring.zero, *map(Term.expression, self.terms(expr.x))))) is not None:
                return self.terms(Gamma(x), power)
        elif not isinstance(expr, (Add, Power, Exp, Log, NestedLog, Harmonic)):
            return super()._terms(expr, power)
        elif not (isinstance(expr, Power) and self._may_not_be_real(expr)):
            try:
                return super()._terms(expr, power)
            except Inapplicable as error:
                is_nested = power < 0 or isinstance(expr, (Exp, NestedLog))
                is_compound = expr.exponent.whole is None if isinstance(expr, Power) else is_nested
                if isinstance(error, UndefinedOn) or not is_compound or self.index not in variables_of(expr):
                    raise
        self.unread.append((expr, power))
        return [Term(self.ring).include(expr, power)]

    def _may_not_be_real(self, expr: Power) -> bool:
        """Whether the variable, which need not be whole, is in the exponent of a base that may be negative."""
        if not (self.real and self.index in expr.exponent.variables):
            return False
        return (base := as_poly(expr.base)) is None or not self.implies(base, strict=True)

    def _gammas(self, term: Term, form: GammaForm, power: int) -> list[Term]:
        for x in (*form.above, *form.below):
            if self.real and self.index in x.variables:
                self.rising_slope(x)
        return super()._gammas(term, form, power)

    def _harmonic(self, expr: Harmonic, power: int) -> list[Term]:
        if self.real and self.index in expr.x.variables:
            self.rising_slope(expr.x)
        return super()._harmonic(expr, power)

    def _factorial(self, expr: Rising | Falling | Binomial, power: int) -> list[Term]:
        if not isinstance(expr, Binomial) and expr.step and self.index in variables_of(expr):
            self._require_one_sign(expr.step)
        return super()._factorial(expr, power)

    def _require_one_sign(self, x: Poly) -> None:
        """Where a leading coefficient or a step is zero, a limit can jump. So here generic is not enough."""
        for factor, _ in x.factors[1]:
            if factor.has_parameters and not any(self.implies(side, strict=True) for side in (factor, -factor)):
                raise Inapplicable(
                    "a leading coefficient or a step in a limit or a series may be zero: assume its sign"
                )

    def leading_coefficient(self, total: list[Term]) -> Term:
        """The total as one term that is nowhere zero."""
        term = self._nonzero_term(combined(total))
        for key in (*term.factors, *term.powers):
            if isinstance(key, Poly):
                self._require_one_sign(key)
            elif not isinstance(key, Gamma) and not sign_of(key, self.ring, self.implies):
                raise Inapplicable("a leading coefficient in a limit or a series may be zero")
        return term

    def positive(self, term: Term) -> Term:
        """The term as a product of positive factors."""
        size = Term(self.ring, term.scale)
        size.powers = term.powers
        for key, e in term.factors.items():
            if isinstance(key, Poly) and self.implies(-key, strict=True):
                key, size.scale = -key, size.scale * (-1) ** (e % 2)
            size.bump(key, e)
        for key in (self.ring.number(size.scale), *size.factors, *size.powers):
            if isinstance(x := key.x if isinstance(key, Gamma) else key, Poly):
                self.require_positive(x, "a power or a logarithm, in a limit or a series, of what may not be positive")
            elif sign_of(key, self.ring, self.implies) != 1:
                raise Inapplicable("a power or a logarithm, in a limit or a series, of a factor of unknown sign")
        return size

    def raised(self, term: Term, exponent: Poly) -> Term:
        """A power of a term that is not zero. Unless the exponent is whole, the term must be positive."""
        result = term.raised(whole := exponent.integer_part)
        return result if whole is exponent else result * self.positive(term).raised(exponent - whole)
