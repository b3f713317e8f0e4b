"""An expression compiled for evaluation: products are flat lists of factors, and arguments are linear forms."""

from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanFunction

from ..notation import STAND_INS, NamedSequence, falling, lah, rising, stirling, stirling2
from ..notation.partition_sums import PartitionSum
from .exact_values import Value, from_sympy

TRIANGLES = (lah, stirling, stirling2)
_FACTORIALS = (rising, falling, sympy.rf, sympy.ff, sympy.binomial, sympy.factorial, sympy.gamma, *TRIANGLES)


def key_of(symbol: sympy.Symbol) -> str:
    """What a symbol is matched by: its name. A ``Dummy`` is like no other symbol."""
    return f"{symbol.name}#{symbol.dummy_index}" if symbol.is_Dummy else str(symbol.name)


def entries_key(name: str) -> str:
    """What the entries of a sequence are found by, among the values of symbols."""
    return f"{name}()"


@dataclass(frozen=True, eq=False)
class Node:
    args: tuple["Node", ...]

    @cached_property
    def names(self) -> frozenset[str]:
        """The keys of the free symbols."""
        return frozenset().union(*(arg.names for arg in self.args))


@dataclass(frozen=True, eq=False)
class Linear(Node):
    """A rational constant plus rational multiples of symbols."""

    constant: Value
    terms: tuple[tuple[str, Value], ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for name, _ in self.terms)


@dataclass(frozen=True, eq=False)
class Opaque(Node):
    """A constant such as pi, or any other expression into which values are only substituted."""

    expr: sympy.Basic

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(key_of(symbol) for symbol in self.expr.free_symbols if symbol.is_Symbol)


class Add(Node):
    """The sum of the arguments."""


@dataclass(frozen=True, eq=False)
class Mul(Node):
    """The product of the arguments, each to an integer power."""

    powers: tuple[int, ...]

    @cached_property
    def factors(self) -> "Factors":
        return list(zip(self.args, self.powers, strict=True))

    @cached_property
    def layout(self) -> "Layout":
        """The product's factorials of linear arguments, laid out so that each distinct argument is evaluated once."""
        places: dict[tuple[Any, ...], int] = {}
        factorials, rest = [], []
        for factor, power in self.factors:
            linear = [(x.constant, x.terms) for x in factor.args if type(x) is Linear]
            if type(factor) is Factorial and len(linear) == len(factor.args) > 1:
                pick = itemgetter(*(places.setdefault(x, len(places)) for x in linear))
                factorials.append((factor, pick, power))
            else:
                rest.append((factor, power))
        return Layout(list(places), factorials, rest)


class Power(Node):
    """A power, whose arguments are the base and the exponent."""


class Harmonic(Node):
    """A harmonic number, whose arguments are x and the order."""


class Piecewise(Node):
    """A choice among cases, whose arguments are a value and its condition in turn."""

    @property
    def branches(self) -> list[tuple[Node, Node]]:
        return list(zip(self.args[::2], self.args[1::2], strict=True))


@dataclass(frozen=True, eq=False)
class Call(Node):
    """Any other function or relation. A new row of the table of sequences is one."""

    function: Any


class Factorial(Call):
    """rising, falling, binomial, factorial, gamma or a Stirling number. ``function`` is as the user wrote it."""


@dataclass(frozen=True, eq=False)
class Loop(Node):
    """A sum or a product over an index, whose arguments are the body and the two limits."""

    symbol: sympy.Symbol
    written: sympy.Expr  # the body

    @cached_property
    def index(self) -> str:
        return key_of(self.symbol)

    @cached_property
    def names(self) -> frozenset[str]:
        body, low, high = self.args
        return (body.names - {self.index}) | low.names | high.names


class Sum(Loop):
    pass


class Product(Loop):
    pass


class Integral(Loop):
    """A definite integral. Its arguments are as in a sum."""


@dataclass(frozen=True, eq=False)
class Bound(Node):
    """An operation on the first argument as a function of a symbol, at the point that the second argument gives."""

    symbol: sympy.Symbol

    @cached_property
    def index(self) -> str:
        return key_of(self.symbol)

    @cached_property
    def names(self) -> frozenset[str]:
        return (self.args[0].names - {self.index}).union(*(arg.names for arg in self.args[1:]))


@dataclass(frozen=True, eq=False)
class Limit(Bound):
    sides: str  # from which a finite point is neared: "+", "-" or "+-"
    through_integers: bool


class Derivative(Bound):
    """Its third argument is the order."""


@dataclass(frozen=True, eq=False)
class Hypergeometric(Node):
    """pFq, whose arguments are the p upper parameters, the lower ones, and z."""

    p: int


@dataclass(frozen=True, eq=False)
class OverParts(Node):
    """A sum over partitions, whose arguments are the term and n, and for compositions k and the least part.

    The term is ``rest`` times the ``weights``, which are products over the entries, each to a power. ``rest`` has the
    entries only through ``tallies``, which are sums over them, by the keys of the symbols that stand for those. It is
    None if the term is not of that shape.
    """

    written: PartitionSum
    weights: list[tuple[Loop, int]]
    tallies: dict[str, Loop]
    rest: Node | None
    names_position: bool  # whether a weight or a tally depends on the position of an entry, and not only on its value

    @property
    def name(self) -> str:
        return self.written.name


Factors = list[tuple[Node, int]]


class Layout(NamedTuple):
    arguments: list[tuple[Any, ...]]  # the constant and the terms of each
    factorials: list[tuple[Factorial, Any, int]]  # each with a getter of its arguments, and its power
    rest: Factors


def mul_of(factors: Factors) -> Mul:
    return Mul(tuple(node for node, _ in factors), tuple(power for _, power in factors))


def factors_of(node: Node, power: int = 1) -> Factors:
    """The factors of node**power."""
    return [(factor, power * inner) for factor, inner in node.factors] if type(node) is Mul else [(node, power)]


def compiled(expr: sympy.Basic) -> Node:
    """The tree of nodes for an expression."""
    if expr.is_Rational or expr.is_Symbol or expr.is_Add or _is_linear_term(expr):
        return _sum_of_terms(expr)
    if expr.is_Mul:
        return mul_of([factor for arg in expr.args for factor in factors_of(compiled(arg))])
    if expr.is_Pow or isinstance(expr, sympy.exp):
        return _power(expr.base, expr.exp)
    if isinstance(expr, (sympy.Sum, sympy.Product)):
        return _loop(expr)
    if isinstance(expr, (sympy.Integral, sympy.Limit, sympy.Derivative, sympy.Subs)):
        return _calculus(expr)
    if isinstance(expr, PartitionSum):
        return _over_parts(expr)
    if isinstance(expr, sympy.hyper):
        return Hypergeometric(tuple(map(compiled, (*expr.ap, *expr.bq, expr.argument))), len(expr.ap))
    if isinstance(expr, sympy.Piecewise):
        return Piecewise(tuple(compiled(part) for branch in expr.args for part in branch.args))
    if isinstance(expr, (sympy.core.function.Application, sympy.Rel, BooleanFunction)):
        return _call(expr) if not any(isinstance(arg, sympy.Tuple) for arg in expr.args) else Opaque((), expr)
    return Opaque((), expr)


def _is_linear_term(expr: sympy.Basic) -> bool:
    return bool(expr.is_Mul and len(expr.args) == 2 and expr.args[0].is_Rational and expr.args[1].is_Symbol)


def _sum_of_terms(expr: sympy.Expr) -> Node:
    constant, terms, rest = sympy.S.Zero, [], []
    for term in sympy.Add.make_args(expr):
        if term.is_Rational:
            constant += term
        elif term.is_Symbol or _is_linear_term(term):
            coefficient, symbol = term.as_coeff_Mul()
            terms.append((key_of(symbol), from_sympy(coefficient)))
        else:
            rest.append(compiled(term))
    linear = Linear((), from_sympy(constant), tuple(terms))
    if not rest:
        return linear
    return Add((linear, *rest) if constant or terms else tuple(rest))


def _power(base: sympy.Expr, exponent: sympy.Expr) -> Node:
    node = compiled(base)
    # The reciprocal of a product that holds a reciprocal is not flattened: 1/(1/x) has no value at 0.
    if exponent.is_Integer and exponent and (exponent > 0 or all(power > 0 for _, power in factors_of(node))):
        return mul_of(factors_of(node, int(exponent)))
    return mul_of([(Power((node, compiled(exponent))), 1)])


def _call(expr: sympy.Basic) -> Node:
    args, function = tuple(map(compiled, expr.args)), expr.func
    if function is sympy.harmonic:
        return Harmonic((*args, Linear((), 1))[:2])
    if function is sympy.beta:
        x, y = expr.args[0], expr.args[-1]
        return mul_of([(Factorial((compiled(z),), sympy.gamma), e) for z, e in ((x, 1), (y, 1), (x + y, -1))])
    if function in _FACTORIALS:
        return mul_of([(Factorial(args, function), 1)])
    return Call(args, function)


def _loop(expr: sympy.Sum | sympy.Product) -> Node:
    *inner, (symbol, low, high) = expr.limits
    body = expr.func(expr.function, *inner) if inner else expr.function
    if isinstance(expr, sympy.Product):
        return loop(Product, body, symbol, low, high)
    if low != -sympy.oo:
        return loop(Sum, body, symbol, low, high)
    mirrored = reindexed(body, symbol, -1, 0)
    if high != sympy.oo:
        return loop(Sum, *mirrored, -high, sympy.oo)
    return Add((loop(Sum, *mirrored, sympy.S.One, high), loop(Sum, body, symbol, sympy.S.Zero, high)))


def _calculus(expr: Any) -> Node:
    if isinstance(expr, sympy.Limit):
        body, symbol, point, sides = expr.args
        return Limit((compiled(body), compiled(point)), symbol, str(sides), is_a_count(symbol, body))
    if isinstance(expr, sympy.Integral) and all(len(limit) == 3 for limit in expr.limits):
        *inner, (symbol, low, high) = expr.limits
        return loop(Integral, expr.func(expr.function, *inner) if inner else expr.function, symbol, low, high)
    points = dict(zip(expr.variables, expr.point, strict=True)) if isinstance(expr, sympy.Subs) else {}
    inside = expr.expr if points else expr
    if not isinstance(inside, sympy.Derivative) or inside.has(AppliedUndef):
        return Opaque((), expr)
    *inner, (symbol, order) = inside.variable_count
    if not symbol.is_Symbol or points.keys() - {symbol}:
        return Opaque((), expr)
    body = sympy.Derivative(inside.expr, *inner) if inner else inside.expr
    return Derivative((compiled(body), compiled(points.get(symbol, symbol)), compiled(order)), symbol)


def is_a_count(symbol: sympy.Symbol, expr: Any) -> bool:
    """Whether a variable that goes to infinity does so through the integers."""
    counts = [power.exp for power in expr.atoms(sympy.Pow) if power.base.is_negative]
    counts += [limit for each in expr.atoms(sympy.Sum, sympy.Product) for limit in each.limits]
    counts += [each.args[1] for each in expr.atoms(rising, falling, sympy.rf, sympy.ff, sympy.binomial)]
    counts += [index for each in expr.atoms(NamedSequence) for index in each.counts]
    counts += [each.args[0] for each in expr.atoms(*STAND_INS)]
    return bool(symbol.is_integer or symbol.name in set("ijklmn") or any(part.has(symbol) for part in counts))


def _over_parts(total: PartitionSum) -> Node:
    weights, tallies, rest = [], {}, []
    positions: list[bool] = []

    def over_entries(part: Any, kind: type[Loop]) -> Loop | None:
        """The part as a loop, if it has the entries only at its own index."""
        if len(part.limits) > 1 or any(map(total.binds, part.limits[0])):
            return None
        index, low, high = part.limits[0]
        own = {entry: sympy.Dummy() for entry in part.atoms(AppliedUndef) if entry.name == total.name}
        if any(entry.args != (index,) for entry in own) or part.has(PartitionSum):
            return None
        if any(index in inner.variables for inner in part.function.atoms(sympy.Sum, sympy.Product)):
            return None
        positions.append(index in part.function.xreplace(own).free_symbols)
        return loop(kind, part.function, index, low, high)

    def with_tallies(part: Any) -> Any:
        if isinstance(part, AppliedUndef) and part.name == total.name and not any(map(total.binds, part.args)):
            part = sympy.Sum(part.func(index := sympy.Dummy()), (index, part.args[0], part.args[0]))
        if not total.binds(part):
            return part
        if isinstance(part, sympy.Sum) and (tally := over_entries(part, Sum)):
            tallies[key_of(symbol := sympy.Dummy())] = tally
            return symbol
        is_plain = part.is_Add or part.is_Mul or part.is_Pow or (part.is_Function and not part.is_Piecewise)
        if not is_plain or isinstance(part, (PartitionSum, AppliedUndef, sympy.hyper)):
            return part
        return part.func(*map(with_tallies, part.args), evaluate=False)

    for factor in sympy.Mul.make_args(total.function):
        base, exponent = factor.as_base_exp()
        is_product = isinstance(base, sympy.Product) and exponent.is_Integer and total.binds(base)
        if is_product and (product := over_entries(base, Product)):
            weights.append((product, int(exponent)))
        else:
            rest.append(with_tallies(factor))
    others = None if any(map(total.binds, rest)) else mul_of([each for x in rest for each in factors_of(compiled(x))])
    args = tuple(map(compiled, (total.function, *total.args[2:])))
    return OverParts(args, total, weights if others else [], tallies if others else {}, others, any(positions))


def loop(kind: type[Loop], body: sympy.Expr, symbol: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> Loop:
    return kind((compiled(body), compiled(low), compiled(high)), symbol, body)


def reindexed(body: sympy.Expr, symbol: sympy.Symbol, stride: int, offset: int) -> tuple[sympy.Expr, sympy.Symbol]:
    """The body with ``stride * i + offset`` for the symbol, and the new index i."""
    index = sympy.Dummy(symbol.name, integer=True)
    old = [s for s in body.free_symbols if s.is_Symbol and key_of(s) == key_of(symbol)]
    return body.subs(dict.fromkeys(old, stride * index + offset)), index
