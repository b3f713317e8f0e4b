"""Reading the JSON of a certificate: its expressions and its statement. See docs/certificates.md."""

import re
from collections.abc import Mapping
from copy import copy
from fractions import Fraction
from typing import Any

from flint import fmpq

from ..errors import Inapplicable
from ..terms.cases import Goal
from ..terms.cells import Cell, Inequality, Weights
from ..terms.deadline import tick
from ..terms.expressions import add, as_poly, bound_index, divisors, logarithm, mul, polynomial, subtract, unless_short
from ..terms.integral_ends import INTEGRATION_VARIABLES, OPEN_VARIABLE, SPARE
from ..terms.polynomials import Poly, Ring
from ..terms.sequences import RULES_BY_HEAD
from ..terms.syntax import (
    Binomial,
    Call,
    Derivative,
    Entry,
    Exp,
    Expr,
    Falling,
    Gamma,
    Harmonic,
    If,
    Integral,
    Limit,
    NestedLog,
    Power,
    Rising,
    Sum,
)

FORMAT = "gibbs_symbolic certificate"
VERSION = 2  # It adds to version 1, and changes nothing of it.
# By this much a closed bound on a parameter is widened.
SLACK = Fraction(1, 10**6)
MAX_VARIABLES = 1000

_FUNCTIONS: dict[str, Any] = {kind.__name__.lower(): kind for kind in (Gamma, Rising, Falling, Binomial, Harmonic)}


class Rejected(Inapplicable):
    """The certificate is malformed, or one of its steps does not follow."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def _nesting(tree: Any) -> int:
    if not isinstance(tree, list):
        return 0
    return max(map(_nesting, tree), default=0) + (tree[:1] in (["sum"], ["limit"]))


def _integrals_deep(tree: Any) -> int:
    if not isinstance(tree, list):
        return 0
    return max(map(_integrals_deep, tree), default=0) + (tree[:1] == ["integral"])


class Scope:
    """The meaning of the names that an expression may use. `divisors` lists those of the polynomials it has read."""

    def __init__(self, ring: Ring, names: Mapping[str, Poly], floors: Mapping[str, Poly]) -> None:
        self.ring, self.names, self.floors = ring, names, floors
        self.divisors: list[Expr] = []

    def variable(self, name: str) -> int:
        return self.names[name].variables[0]

    def poly(self, tree: Any) -> Poly:
        poly = polynomial(expr := self.expr(tree))
        self.divisors += divisors(expr)
        return poly

    def argument(self, tree: Any) -> Expr:
        """A polynomial, if the expression is one."""
        if (poly := as_poly(expr := self.expr(tree))) is None:
            return expr
        self.divisors += divisors(expr)
        return poly

    def integer(self, tree: Any) -> Poly:
        form = self.poly(tree)
        require(form.is_integer and form.is_linear, "a form is not linear with whole coefficients")
        return form

    def expr(self, tree: Any) -> Expr:
        ring = self.ring
        tick()
        match tree:
            case int() if not isinstance(tree, bool):
                return ring.number(tree)
            case str():
                return self.names[tree]
            case ["number", str(text)] if re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
                return ring.number(fmpq(text))
            case ["+", _, *_]:
                total = add(*map(self.expr, tree[1:]))
                if (poly := as_poly(total)) is None:
                    return total
                self.divisors += divisors(total)
                return poly
            case ["*", _, *_]:
                return mul(*map(self.expr, tree[1:]))
            case ["^", base, exponent]:
                x, y = self.expr(base), self.argument(exponent)
                return Power(x, y) if isinstance(y, Poly) else Exp(mul(y, NestedLog(x)))
            case ["exp", exponent]:
                return Power(ring.e, y) if isinstance(y := self.argument(exponent), Poly) else Exp(y)
            case ["log", argument]:
                return logarithm(self.argument(argument))
            case ["floor", _]:
                return self.floors[repr(tree)]
            case ["if", form, yes, no]:
                return If(self.poly(form), self.expr(yes), self.expr(no))
            case ["call", str(name), *arguments]:
                return Call(name, tuple(map(self.poly, arguments)))
            case ["sum", str(name), low, high, body]:
                index, inner = self._inside(name, body)
                return unless_short(Sum(index, self.poly(low), None if high is None else self.poly(high), inner))
            case ["limit", str(name), body]:
                return Limit(*self._inside(name, body))
            case ["integral", str(name), low, high, body]:
                return self._integral(name, [None if end is None else self.poly(end) for end in (low, high)], body)
            case ["derivative", str(name), order, body]:
                return Derivative(self.names[name], self.poly(order), self.expr(body))
            case ["limit", str(name), body, bool(real), bool(bounded)]:
                return Limit(*self._inside(name, body), real, bounded)
            case [str(head), *arguments] if head in _FUNCTIONS and len(arguments) == len(_FUNCTIONS[head]._fields) - 1:
                return _FUNCTIONS[head](*map(self.poly, arguments))
            case [str(head), *arguments] if head in RULES_BY_HEAD and len(arguments) == RULES_BY_HEAD[head].arity:
                return Entry(tuple(map(self.poly, arguments)), head)
        raise Rejected(f"not an expression: {str(tree)[:60]}")

    def _integral(self, name: str, ends: list[Poly | None], body: Any) -> Expr:
        if any(name in names_in(floor) for floor in _floors(body)):
            raise Inapplicable("a floor or a remainder of the variable of integration")
        depth = _integrals_deep(body)
        require(depth < len(INTEGRATION_VARIABLES), "integrals are nested too deep")
        require(INTEGRATION_VARIABLES[depth] in self.ring.names, "the statement holds no integral")
        variable, inside = self.ring.names.index(INTEGRATION_VARIABLES[depth]), copy(self)
        inside.names, inside.divisors = {**self.names, name: self.ring.variables[variable]}, []
        node = Integral(variable, ends[0], ends[1], inside.expr(body))
        factors = (factor for divisor in inside.divisors for factor, _ in polynomial(divisor).factors[1])
        self.divisors += [factor for factor in factors if variable not in factor.variables]
        return node

    def _inside(self, name: str, body: Any) -> tuple[int, Expr]:
        if any(name in names_in(floor) for floor in _floors(body)):
            raise Inapplicable("a floor or a remainder of the index of a sum")
        index = bound_index(self.ring, _nesting(body))
        inside = copy(self)
        inside.names = {**self.names, name: self.ring.variables[index]}
        return index, inside.expr(body)


def _floors(tree: Any) -> list[Any]:
    """The floors in a tree, inner ones first."""
    if not isinstance(tree, list):
        return []
    return [floor for part in tree for floor in _floors(part)] + ([tree] if tree[:1] == ["floor"] else [])


def names_in(tree: Any) -> list[Any]:
    return [name for part in tree[1:] for name in names_in(part)] if isinstance(tree, list) else [tree]


def quotients(statement: Mapping[str, Any]) -> dict[str, Any]:
    """The statement's floors, by the names of the integer variables that stand for them."""
    floors = {repr(floor): floor for floor in _floors([statement["lhs"], statement["rhs"], statement["assuming"]])}
    return {f"#q{i + 1}": floor for i, floor in enumerate(floors.values())}


def read_statement(statement: Mapping[str, Any]) -> tuple[list[Expr], Cell, Scope]:
    """The two sides, the cell of admissible points, and the names that proof steps may use."""
    require(
        set(statement) == {"integers", "parameters", "assuming", "weights", "lhs", "rhs"}, "unknown or missing fields"
    )
    integers, parameters, assuming = statement["integers"], statement["parameters"], statement["assuming"]
    declared = [*integers, *parameters]
    require(
        len(set(declared)) == len(declared) and not any(name[0] in "#%" for name in declared), "a bad variable name"
    )
    # Each floor becomes one more integer variable q, with q <= x < q + 1.
    floors = quotients(statement)
    require(len(declared) + len(floors) <= MAX_VARIABLES, f"there are more than {MAX_VARIABLES} variables")
    has_integrals = _integrals_deep([statement["lhs"], statement["rhs"]]) > 0
    ring = Ring([*integers, *floors], parameters, [*INTEGRATION_VARIABLES, OPEN_VARIABLE, SPARE] * has_integrals)
    names = dict(zip(ring.names, ring.variables, strict=True))
    values = {repr(floor): names[name] for name, floor in floors.items()}
    scope = Scope(ring, {name: names[name] for name in declared}, values)
    sides = [scope.expr(statement["lhs"]), scope.expr(statement["rhs"])]
    inequalities = []
    for floor in floors.values():
        fraction = scope.poly(floor[1]) - scope.poly(floor)
        if fraction.has_parameters or not fraction.is_linear:
            raise Inapplicable("a floor or a remainder of a form that is not linear in the integers")
        inequalities += [Inequality(fraction), Inequality(1 - fraction, strict=True)]
    for relation, tree in assuming:
        form = scope.poly(tree)
        require(form.is_linear and relation in (">=", ">", "!="), "an assumption is not a linear inequality")
        if relation == "!=":
            require(form.is_integer, "only integers can be assumed to differ")
            sides = [If(form - 1, side, If(-form - 1, side, ring.zero)) for side in sides]
        elif form.has_parameters and relation == ">=":
            # Parameters are taken as generic, so they need room to move: prove it on a slightly wider, open domain.
            inequalities.append(Inequality(form + ring.number(fmpq(SLACK.numerator, SLACK.denominator)), strict=True))
        else:
            inequalities.append(Inequality(form, relation == ">"))
    if "'exp'" in repr(statement):
        e = ring.e * 1000
        inequalities += [Inequality(e - 2718, strict=True), Inequality(2719 - e, strict=True)]
    weights = {}
    for name, known in statement["weights"].items():
        weights[name] = Weights(scope.poly(known["alpha"]), known["starts_at_one"] is True)
        require(weights[name].alpha.is_constant, "the alpha of the weights holds an integer variable")
    cell = Cell(ring, tuple(inequalities), weights, tuple(ring.variables[: len(integers)]))
    require(not cell.is_empty, "the assumptions leave no admissible point")
    scope.names, scope.floors = {name: poly for name, poly in names.items() if name[0] != "%"}, {}
    return sides, cell, scope


def goal_of(sides: list[Expr], cell: Cell) -> Goal:
    return Goal(subtract(sides[0], sides[1], cell.ring), cell)
