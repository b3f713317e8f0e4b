"""Reading the JSON of a certificate: its expressions and its statement. See docs/certificates.md."""

import re
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from flint import fmpq

from ..errors import Inapplicable
from ..terms.cases import Goal, signed
from ..terms.cells import Cell, Inequality, Weights
from ..terms.deadline import tick
from ..terms.expressions import (
    add,
    as_poly,
    bound_index,
    divisors,
    logarithm,
    mul,
    polynomial,
    reciprocal,
    subtract,
    unless_short,
    variables_of,
)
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
    NestedGamma,
    NestedLog,
    Power,
    Rising,
    Sum,
)
from .blocks import Blocks, called
from .partitions import FEW_PARTS, Partitions
from .unknowns import EVERY, Again, Condition, Plan, Unknowns, at_least_zero

FORMAT = "gibbs_symbolic certificate"
VERSION = 2  # It adds to version 1, and changes nothing of it.
MAX_VARIABLES = 1000
# The parameter that stands for the variable of a limit through the reals, while a proof looks inside that limit.
REAL_INDEX = "#x"

_FUNCTIONS: dict[str, Any] = {kind.__name__.lower(): kind for kind in (Gamma, Rising, Falling, Binomial, Harmonic)}


class Rejected(Inapplicable):
    """The certificate is malformed, or one of its steps does not follow."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def _nesting(tree: Any) -> int:
    if not isinstance(tree, list):
        return 0
    inner = max(map(_nesting, tree), default=0)
    if tree[:1] == ["compositions"] and tree[3] in range(2, FEW_PARTS + 1):
        return int(inner + tree[3] - 1)
    return inner + (tree[:1] in (["sum"], ["limit"], ["compositions"], ["multiplicities"]))


def _integrals_deep(tree: Any) -> int:
    if not isinstance(tree, list):
        return 0
    return max(map(_integrals_deep, tree), default=0) + (tree[:1] == ["integral"])


def _has_real_limit(tree: Any) -> bool:
    return isinstance(tree, list) and (
        (tree[:1] == ["limit"] and tree[3:4] == [True]) or any(map(_has_real_limit, tree))
    )


class Scope:
    """The meaning of the names that an expression may use. `divisors` lists those of the polynomials it has read."""

    def __init__(self, ring: Ring, names: Mapping[str, Poly], floors: Mapping[str, Poly]) -> None:
        self.ring, self.names, self.floors = ring, names, floors
        self.divisors: list[Expr] = []
        self.relation = "="  # between the statement's sides
        self.limit_variable: int | None = None  # of the limit whose body is being read
        self.blocks: Blocks | None = None  # It reads the parts of a statement that are about unknown sequences.
        self.unknowns: Unknowns | None = None
        self.sides: list[Expr] = []
        self.first_goal: Goal | None = None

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
        if self.blocks and (found := self.blocks.read(tree, self)) is not None:
            return found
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
                return Limit(*self._under_limit(name, body))
            case ["integral", str(name), low, high, body]:
                return self._integral(name, [None if end is None else self.poly(end) for end in (low, high)], body)
            case ["derivative", str(name), order, body]:
                return Derivative(self.names[name], self.poly(order), self.expr(body))
            case ["limit", str(name), body, bool(real), bool(bounded)]:
                return Limit(*self._under_limit(name, body), real, bounded)
            case [str(head), *arguments] if head in _FUNCTIONS and len(arguments) == len(_FUNCTIONS[head]._fields) - 1:
                if self.limit_variable is not None and head != "harmonic":
                    parts = list(map(self.argument, arguments))
                    if self.limit_variable in variables_of(*(x for x in parts if not isinstance(x, Poly))):
                        return _by_gammas(ring, head, *parts)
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

    def reading(self, blocks: Blocks) -> "Scope":
        scope = copy(self)
        scope.blocks = blocks
        return scope

    def naming(self, name: str, value: Poly, body: Any) -> "Scope":
        """The scope of a body in which the name has this value."""
        if any(name in names_in(floor) for floor in _floors(body)):
            raise Inapplicable("a floor or a remainder of the index of a sum")
        inside = copy(self)
        inside.names = {**self.names, name: value}
        return inside

    def index_over(self, body: Any) -> Poly:
        """The variable for the index of a sum with this body."""
        return self.ring.variables[bound_index(self.ring, _nesting(body))]

    def _inside(self, name: str, body: Any) -> tuple[int, Expr]:
        index = self.index_over(body)
        return index.variables[0], self.naming(name, index, body).expr(body)

    def _under_limit(self, name: str, body: Any) -> tuple[int, Expr]:
        inside = copy(self)
        inside.limit_variable = self.index_over(body).variables[0]
        return inside._inside(name, body)


def _by_gammas(ring: Ring, head: str, x: Expr, n: Expr | None = None, step: Expr | None = None) -> Expr:
    """A factorial or binomial as a quotient of gamma functions, which has its value wherever that is defined."""

    def gamma(*parts: Expr) -> Expr:
        return NestedGamma(add(*parts)) if (poly := as_poly(add(*parts))) is None else Gamma(poly)

    if n is None:
        return gamma(x)
    if step is not None and step is not ring.one:
        require(isinstance(n, Poly) and n.is_integer, "a factorial with a step, whose length is not whole")
        return mul(Power(step, polynomial(n)), _by_gammas(ring, head, mul(x, reciprocal(step, ring)), n))
    if head == "rising":
        return mul(gamma(x, n), reciprocal(gamma(x), ring))
    below = [gamma(subtract(x, n, ring), ring.one), *[gamma(n, ring.one)] * (head == "binomial")]
    return mul(gamma(x, ring.one), reciprocal(mul(*below), ring))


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
    fields = {"integers", "parameters", "assuming", "weights", "lhs", "rhs"}
    require(set(statement) - {"sequences", "relation"} == fields, "unknown or missing fields")
    if "relation" in statement:
        require(statement["relation"] in (">", ">="), "an unknown relation")
        require("sequences" not in statement, "an inequality about unknown sequences or partitions")
    declared = [*statement["integers"], *statement["parameters"]]
    require(
        len(set(declared)) == len(declared) and not any(name[0] in "#%" for name in declared), "a bad variable name"
    )
    if "sequences" in statement:
        require(all(name.isidentifier() for name in [*declared, *statement["sequences"]]), "a name is not a word")
        require(all(kind in ("integer", "real") for kind in statement["sequences"].values()), "an unknown kind")
    plan = Plan()
    while True:  # Entries and totals of sequences become variables, and each new one needs a new ring.
        with suppress(Again):
            return _read(statement, declared, plan)


def _read(statement: Mapping[str, Any], declared: list[str], plan: Plan) -> tuple[list[Expr], Cell, Scope]:
    # Each floor becomes one more integer variable q, with q <= x < q + 1.
    integers, floors = statement["integers"], quotients(statement)
    require(len(declared) + len(floors) <= MAX_VARIABLES, f"there are more than {MAX_VARIABLES} variables")
    has_integrals = _integrals_deep([statement["lhs"], statement["rhs"]]) > 0
    parameters = [
        *statement["parameters"],
        *plan.names(False),
        *[REAL_INDEX] * _has_real_limit([statement["lhs"], statement["rhs"]]),
    ]
    ring = Ring(
        [*integers, *floors, *plan.names(True)],
        parameters,
        [*INTEGRATION_VARIABLES, OPEN_VARIABLE, SPARE] * has_integrals,
    )
    names = dict(zip(ring.names, ring.variables, strict=True))
    values = {repr(floor): names[name] for name, floor in floors.items()}
    scope = Scope(ring, {name: names[name] for name in declared}, values)
    scope.relation = statement.get("relation", "=")
    inequalities: list[Inequality] = []
    assuming, reader = statement["assuming"], scope
    if "sequences" in statement:
        kinds = {name: kind == "integer" for name, kind in statement["sequences"].items()}
        unknowns = scope.unknowns = Unknowns(ring, plan, kinds, [*declared, *floors])
        unknowns.conditions = [
            _on_every_entry(each[0], each[1], scope, unknowns) for each in assuming if EVERY in names_in(each)
        ]
        assuming = [each for each in assuming if EVERY not in names_in(each)]
        inequalities, reader = unknowns.inequalities, scope.reading(Partitions(unknowns, scope))
        for tree in (tree for relation, tree in assuming if relation == "="):
            _assume_zero(reader.poly(tree), scope, unknowns)
            reader.names = scope.names
        assuming = [each for each in assuming if each[0] != "="]
    differences = []
    for relation, tree in assuming:
        form = scope.unknowns.linear(reader.poly(tree)) if scope.unknowns else reader.poly(tree)
        require(form.is_linear and relation in (">=", ">", "!="), "an assumption is not a linear inequality")
        if relation == "!=":
            require(form.is_integer, "only integers can be assumed to differ")
            differences.append(form)
        else:
            inequalities.append((at_least_zero if scope.relation == "=" else Inequality)(form, relation == ">"))
    sides = [reader.expr(statement["lhs"]), reader.expr(statement["rhs"])]
    for form in differences:
        true = [ring.zero if scope.relation == "=" else ring.one, ring.zero]
        sides = [If(form - 1, side, If(-form - 1, side, x)) for side, x in zip(sides, true, strict=True)]
    bounds = []
    for floor in floors.values():
        fraction = reader.poly(floor[1]) - reader.poly(floor)
        if fraction.has_parameters or not fraction.is_linear:
            raise Inapplicable("a floor or a remainder of a form that is not linear in the integers")
        bounds += [Inequality(fraction), Inequality(1 - fraction, strict=True)]
    inequalities[:0] = bounds
    if "'exp'" in repr(statement):
        e = ring.e * 1000
        inequalities += [Inequality(e - 2718, strict=True), Inequality(2719 - e, strict=True)]
    weights = {}
    for name, known in statement["weights"].items():
        require(not name.startswith("%"), "the weights have a name that certificates keep for their own use")
        weights[name] = Weights(scope.poly(known["alpha"]), known["starts_at_one"] is True)
        require(weights[name].alpha.is_constant, "the alpha of the weights holds an integer variable")
    cell = Cell(ring, tuple(inequalities), weights, tuple(ring.variables[: len(integers)]))
    scope.sides = sides
    if scope.unknowns:
        sides = [scope.unknowns.with_short_totals(scope.unknowns.with_monomials(side), cell) for side in sides]
        scope.unknowns.add_totals(cell)
        scope.unknowns.add_monomials(cell)
        cell = replace(cell, inequalities=tuple(dict.fromkeys(inequalities)))
        scope.unknowns.require_duties(sides, cell)
    require(not cell.is_empty, "the assumptions leave no admissible point")
    scope.names, scope.floors = {name: poly for name, poly in names.items() if name[0] != "%"}, {}
    scope.first_goal = goal_of(sides, cell)
    return sides, cell, scope


def _assume_zero(form: Poly, scope: Scope, unknowns: Unknowns) -> None:
    """An equation on entries and totals. It gives a value to a parameter, or else to a real total, if it has one."""
    require(form.is_linear, "an assumed equation is not linear")
    names = scope.ring.names
    reals = (v for v in form.variables if v in scope.ring.reals and (names[v] in scope.names or v in unknowns.totals))
    if (v := next(reals, None)) is None:
        unknowns.inequalities += [at_least_zero(form, False), at_least_zero(-form, False)]
        return
    value = scope.ring.variables[v] - form / form.slope(v)
    if v in unknowns.totals:
        unknowns.fixed[v] = value
    else:
        scope.names = {**scope.names, names[v]: value}


def _on_every_entry(relation: str, tree: Any, scope: Scope, unknowns: Unknowns) -> Condition:
    """An assumption in which the index ``%i`` stands for every integer."""
    require(relation in (">=", ">"), "a condition on every entry is not an inequality")
    sequences = sorted(called(tree))
    require(unknowns.sequences.keys() >= {*sequences}, "a condition on every entry names no sequence")

    def named(part: Any) -> Any:
        if not isinstance(part, list):
            return part
        return f"%{part[1]}[]" if part[:1] == ["call"] and part[2:] == [EVERY] else list(map(named, part))

    def form_at(index: Poly) -> Poly:
        inside = copy(scope)
        inside.names = {**scope.names, **{f"%{name}[]": unknowns.entry(name, index) for name in sequences}}
        require((form := inside.poly(named(tree))).is_linear, "an assumption is not a linear inequality")
        return form

    return Condition({*sequences}, form_at, relation == ">")


def goal_of(sides: list[Expr], cell: Cell, relation: str = "=") -> Goal:
    difference = subtract(sides[0], sides[1], cell.ring)
    return Goal(difference, cell) if relation == "=" else signed(difference, cell, relation == ">")
