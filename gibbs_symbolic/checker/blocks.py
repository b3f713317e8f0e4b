"""Reading sums and products over blocks of unknown sizes, in terms of the variables and constants of `unknowns`.

Every range is made to start at 1, and blocks are taken off its end until it is the shortest of its family. Then the
term is read once, for any one block. A sum is linear in its term, and a product splits by the term's factors.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, Self

from ..errors import Inapplicable
from ..terms.block_factors import by_monomials, finite_factors, moves, normal_terms, separated
from ..terms.cells import Cell
from ..terms.expressions import SHORT_SUM, add, bound_index, mul, reciprocal, subtract, unless_short, variables_of
from ..terms.polynomials import Poly, Ring
from ..terms.syntax import Call, Expr, If, Power, Rising, Sum
from .unknowns import BLOCKS, Constant, Duty, Moving, Unknowns, spelled

Tree = Any


class Names(Protocol):
    """What is needed here of a `Scope`."""

    @property
    def names(self) -> Mapping[str, Poly]: ...

    def expr(self, tree: Tree) -> Expr: ...

    def poly(self, tree: Tree) -> Poly: ...

    def integer(self, tree: Tree) -> Poly: ...

    def index_over(self, body: Tree) -> Poly: ...

    def naming(self, name: str, value: Poly, body: Tree) -> Self: ...

    def reading(self, blocks: Any) -> Self: ...


class Parts(NamedTuple):
    """A sequence that an enclosing sum over partitions binds: `length` entries, each at least `least`.

    `totals` are the sums of c(i), and of i c(i) if that is known. `values` are those of single entries, by index.
    """

    length: Poly
    least: int
    totals: tuple[Poly, ...]
    values: Mapping[Poly, Poly]


def subtrees(tree: Tree) -> Iterator[list[Any]]:
    if isinstance(tree, list):
        yield tree
        for part in tree:
            yield from subtrees(part)


def called(tree: Tree) -> set[str]:
    return {part[1] for part in subtrees(tree) if part[:1] == ["call"]}


@dataclass(frozen=True)
class Blocks:
    """A place in a statement. The `forms` are at least 0 there, and it lies inside `depth` ranges of blocks.

    An entry whose index holds one of the `sizes`, the variables for parts of a partition, stays an unknown function.
    """

    unknowns: Unknowns
    scope: Names
    forms: tuple[Poly, ...] = ()
    depth: int = 0
    parts: Mapping[str, Parts] = field(default_factory=dict)
    sizes: frozenset[int] = frozenset()

    @property
    def ring(self) -> Ring:
        return self.unknowns.ring

    @property
    def cell(self) -> Cell:
        return Cell(self.ring, tuple(self.unknowns.inequalities), {}, ()).given(*self.forms)

    @property
    def reader(self) -> Names:
        return self.scope.reading(self)

    def given(self, *forms: Poly) -> Self:
        return replace(self, forms=(*self.forms, *forms))

    def at(self, name: str, value: Poly, body: Tree) -> Expr:
        """The body with a value for its index."""
        return self.reader.naming(name, value, body).expr(body)

    def new_index(self, body: Tree, more: int = 0) -> Poly:
        """The index of a sum with this body and `more` new sums in between. It lies below those of enclosing sums."""
        ring = self.ring
        index = bound_index(ring, ring.bound.index(self.scope.index_over(body).variables[0]) + more)
        if any(v in ring.bound and v <= index for v in variables_of(*self.forms, *self.scope.names.values())):
            raise Inapplicable("sums are nested too deep around a sum over partitions")
        return ring.variables[index]

    def must_define(self, expr: Expr) -> Expr:
        self.unknowns.duties.append(Duty(expr, self.forms))
        return expr

    def must_hold(self, *forms: Poly) -> None:
        for form in forms:
            self.must_define(If(form, self.ring.one, reciprocal(self.ring.zero, self.ring)))

    def read(self, tree: Tree, scope: Names) -> Expr | None:
        """The meaning of a tree, or `None` if the scope is to give it."""
        return replace(self, scope=scope)._read(tree) if isinstance(tree, list) else None

    def _read(self, tree: Tree) -> Expr | None:
        match tree:
            case ["call", str(name), *_] if not name.removeprefix("%").isidentifier():
                raise Inapplicable(f"the name {name} is not a word")  # It could be taken for a part of a constant's.
            case ["limit", _, body, True, _] if self._is_about_blocks(body):  # Here every index counts as an integer.
                raise Inapplicable("a limit through the reals of an expression in blocks or partitions")
            case ["derivative", *_]:  # The constants that stand for sums and products would seem not to vary.
                raise Inapplicable("a derivative in a statement about blocks or partitions")
            case ["call", str(name), index] if name in self.parts:
                return self._part(name, self.reader.poly(index))
            case ["call", str(name), index] if name in self.unknowns.sequences:
                return self._entry(name, self.reader.poly(index))
            case ["call", str(name), *_] if name in self.parts:
                raise Inapplicable("a part of a partition has more than one index")
            case ["sum", str(name), low, high, body] if high is not None:
                return self._sum(name, self.reader.poly(low), self.reader.poly(high), body)
            case ["if", tested, yes, no] if (form := self.reader.poly(tested)).is_integer:
                return If(form, self.given(form).reader.expr(yes), self.given(-form - 1).reader.expr(no))
            case ["prod", str(name), low, high, body]:
                return self.over("prod", name, self.reader.poly(low), self.reader.poly(high), body)
        return None

    def _is_about_blocks(self, tree: Tree) -> bool:
        heads = (part[0] for part in subtrees(tree))
        has_entries = not called(tree).isdisjoint({*self.parts, *self.unknowns.sequences})
        return has_entries or any(head in ("prod", "compositions", "multiplicities") for head in heads)

    def _entry(self, name: str, index: Poly) -> Expr:
        if not self.sizes.isdisjoint(index.variables):
            return Call(name, (index,))
        if not index.is_integer:
            raise Inapplicable("the index of an entry may not be whole")
        self.unknowns.require_fixed(index, *self._block_indices())
        return self.unknowns.entry(name, index)

    def _block_indices(self) -> list[Poly]:
        return [self.unknowns.index(depth + 1) for depth in range(self.depth)]

    def _part(self, name: str, index: Poly) -> Poly:
        parts = self.parts[name]
        if index in parts.values:
            return parts.values[index]
        if index not in self._block_indices():
            self.unknowns.require_fixed(index)
            raise Inapplicable("the term of a sum over partitions is not a product over the parts")
        self.must_hold(index - 1, parts.length - index)
        return self.any_part(name, index)

    def any_part(self, name: str, index: Poly) -> Poly:
        """The variable for the part at a block's index. Since it is bound, it gets into no constant."""
        return self.unknowns.bound(f"part {name}[{spelled(index)}]", index)

    def _sum(self, name: str, low: Poly, high: Poly, body: Tree) -> Expr:
        """An ordinary sum, unless its index runs through the entries of a sequence."""
        index, earlier = self.new_index(body), len(self.unknowns.duties)
        try:
            term = self.given(index - low, high - index).at(name, index, body)
            return unless_short(Sum(index.variables[0], low, high, term))
        except Moving as moving:
            if index.variables[0] not in moving.indices:
                raise
        del self.unknowns.duties[earlier:]
        return self.over("sum", name, low, high, body)

    def _joined(self, kind: str, *parts: Expr) -> Expr:
        return add(self.ring.zero, *parts) if kind == "sum" else mul(self.ring.one, *parts)

    def _without(self, kind: str, whole: Expr, part: Expr) -> Expr:
        return subtract(whole, part, self.ring) if kind == "sum" else mul(whole, reciprocal(part, self.ring))

    def _written_out(self, kind: str, name: str, low: Poly, high: Poly, body: Tree) -> Expr:
        if (count := (high - low + 1).offset) > 8 * SHORT_SUM:
            raise Inapplicable(f"{count} blocks are too many to write out")
        return self._joined(kind, *(self.at(name, low + i, body) for i in range(count)))

    def over(self, kind: str, name: str, low: Poly, high: Poly, body: Tree) -> Expr:
        """The sum or the product of the body over a range of blocks."""
        if not all(end.is_integer and end.is_linear for end in (low, high)):
            raise Inapplicable("a limit of a range of blocks is not linear with whole coefficients")
        self.must_hold(high - low + 1)
        if (high - low).whole is not None:
            return self._written_out(kind, name, low, high, body)
        if special := self._special_block(kind, name, low, high, body):
            return special
        if low.whole is not None and low.whole <= 1:
            before = self._written_out(kind, name, low, self.ring.zero, body)
            return self._joined(kind, before, self._first(kind, name, high, body))
        whole = self._without(kind, self._first(kind, name, high, body), self._first(kind, name, low - 1, body))
        if names := called(body) & self.unknowns.sequences.keys():
            self.unknowns.note_range(names, low, high)
        return whole

    def _special_block(self, kind: str, name: str, low: Poly, high: Poly, body: Tree) -> Expr | None:
        """A body that singles out block j by a test of i = j: all blocks are taken alike, and then j is put right."""
        if (found := _test_of_index(body, name)) is None:
            return None
        i, (_, up, (_, down, yes, no), _) = self.unknowns.index(self.depth + 1), found
        inside = replace(self, depth=self.depth + 1).reader.naming(name, i, body)
        gap, v = inside.integer(up), i.variables[0]
        if inside.integer(down) is not -gap or gap.slope(v).whole not in (1, -1):
            return None
        j = i - gap * gap.slope(v)
        self.unknowns.require_fixed(j, *self._block_indices())
        self.must_hold(j - low, high - j)
        usual, special = _with(body, found, no), _with(body, found, yes)
        whole = self._without(kind, self.over(kind, name, low, high, usual), self.at(name, j, usual))
        return self._joined(kind, whole, self.at(name, j, special))

    def _first(self, kind: str, name: str, count: Poly, body: Tree) -> Expr:
        """Over the blocks 1 to count."""
        one, names = self.ring.one, called(body) & self.unknowns.sequences.keys()
        self.must_hold(count)
        if count.whole is not None:
            return self._written_out(kind, name, one, count, body)
        if names:
            self.unknowns.note_range(names, one, shortest := self.unknowns.shortest(count))
            if shortest is not count:
                last = self._written_out(kind, name, shortest + 1, count, body)
                return self._joined(kind, self._first(kind, name, shortest, body), last)
        inside, i = self.any_block(count)
        term = inside.must_define(inside.at(name, i, body))
        return inside.sum_of(term, i, count) if kind == "sum" else inside.product_of(term, i, count)

    def any_block(self, count: Poly) -> tuple[Self, Poly]:
        """The place inside a range of blocks, and the index of the block."""
        i = self.unknowns.index(self.depth + 1)
        bounds = (self.any_part(name, i) - parts.least for name, parts in self.parts.items())
        return replace(self, depth=self.depth + 1).given(i - 1, count - i, *bounds), i

    def _constant(self, kind: str, factors: list[Expr], i: Poly, count: Poly) -> Call:
        """The unknown constant that is the sum or the product, over the blocks, of the product of these factors."""
        self.unknowns.require_fixed(mul(*factors), i)
        self.unknowns.require_fixed(count)
        term = " ".join(sorted(map(spelled, factors))).replace(spelled(i), "@")
        name = f"{BLOCKS}{kind} of {term} to {spelled(count)}"
        self.unknowns.constants[name] = Constant(kind, mul(*factors), i, count)
        return Call(name, ())

    def _total(self, monomial: Poly, i: Poly, count: Poly) -> Poly | None:
        """The sum of a monomial over the blocks, if that is a polynomial."""
        if monomial is self.ring.one:
            return count
        for name, parts in self.parts.items():
            part = self.any_part(name, i)
            if parts.length is count and monomial in (known := [part, part * i][: len(parts.totals)]):
                return parts.totals[known.index(monomial)]
        name, index = self.unknowns.entries.get(monomial.variables[0], ("", None))
        return self.unknowns.total(name, count) if monomial.is_linear and index is i else None

    def sum_of(self, body: Expr, i: Poly, count: Poly) -> Expr:
        moving, cell, sums = self.unknowns.moving_with(i), self.cell, []
        if (terms := normal_terms(body, cell, moving)) is None:
            return self._constant("sum", [body], i, count)
        for term in terms:
            steady, polynomial, others = separated(term, cell, moving)
            for monomial, coefficient in by_monomials(polynomial, moving).items():
                total = None if others else self._total(monomial, i, count)
                value = self._constant("sum", [monomial, *others], i, count) if total is None else total
                sums.append(mul(steady, coefficient, value))
        return self._joined("sum", *sums)

    def product_of(self, body: Expr, i: Poly, count: Poly) -> Expr:
        ring, moving, cell = self.ring, self.unknowns.moving_with(i), self.cell
        if not moves(body, moving):
            return Power(body, count)
        if (terms := normal_terms(body, cell, moving)) is None or len(terms) != 1:
            return self._constant("prod", [body], i, count)
        factors: list[Expr] = [Power(ring.number(terms[0].scale), count)]
        for key, exponent in finite_factors(terms[0], cell):
            factors.append(Power(self._product_of_factor(key, i, count), ring.number(exponent)))
        for key, power in terms[0].powers.items():
            for monomial, coefficient in by_monomials(power, moving).items():
                if not moves(key, moving) and (total := self._total(monomial, i, count)) is not None:
                    factors.append(Power(key, coefficient * total))
                elif coefficient.whole is not None:
                    factors.append(Power(self._constant("prod", [Power(key, monomial)], i, count), coefficient))
                else:
                    factors.append(self._constant("prod", [Power(key, monomial * coefficient)], i, count))
        return mul(*factors)

    def _product_of_factor(self, key: Expr, i: Poly, count: Poly) -> Expr:
        moving, v = self.unknowns.moving_with(i), i.variables[0]
        if not moves(key, moving):
            return Power(key, count)
        if isinstance(key, Poly) and not moves(key, moving - {v}) and key.slope(v).is_constant:
            return Rising(key.substitute({v: self.ring.one}), count, key.slope(v))
        return self._constant("prod", [key], i, count)


def _test_of_index(tree: Tree, name: str) -> Tree | None:
    """A choice that may be a test of equality on this index, outside any inner range."""
    match tree:
        case ["if", up, ["if", _, _, no], other] if no == other and any(name in part for part in subtrees([up])):
            return tree
        case [str(head), *parts] if head in _PLAIN:
            return next(filter(None, (_test_of_index(part, name) for part in parts)), None)
    return None


def _with(tree: Tree, old: Tree, new: Tree) -> Tree:
    """The tree with one part replaced, outside any inner range."""
    if tree == old:
        return new
    return (
        [tree[0], *(_with(part, old, new) for part in tree[1:])]
        if isinstance(tree, list) and tree[0] in _PLAIN
        else tree
    )


# The heads that bind no name, and in which a test of the index is looked for.
_PLAIN = {"+", "*", "^", "if", "call", "gamma", "rising", "falling", "binomial"}
