"""Reading sums over compositions and over multiplicities, in terms of convolutions."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from math import comb
from typing import Self

from ..errors import Inapplicable
from ..terms.block_factors import moves, normal_terms
from ..terms.cancellation import Algebra
from ..terms.cases import Cases, Goal, in_every_case
from ..terms.definedness import require_defined
from ..terms.expressions import add, as_poly, mul, nodes, reciprocal, substitute, subtract, unless_short
from ..terms.polynomials import Poly
from ..terms.syntax import Call, Expr, Gamma, If, Power, Sum
from .blocks import Blocks, Parts, Tree, called, subtrees
from .unknowns import BLOCKS, Convolution, Moving, at_least_zero, spelled

# A sum over compositions into at most this many parts is read as nested sums, whatever its term.
FEW_PARTS = 3


def _factors(tree: Tree) -> list[Tree]:
    """Whole powers are taken inside products."""
    match tree:
        case ["*", *parts]:
            return [factor for part in parts for factor in _factors(part)]
        case ["^", base, int(exponent)]:
            return [[*x[:4], ["^", x[4], exponent]] if _is(x, "prod") else ["^", x, exponent] for x in _factors(base)]
    return [tree]


def _terms(tree: Tree) -> list[Tree]:
    return tree[1:] if _is(tree, "+") else [tree]


def _is(tree: Tree, head: str) -> bool:
    return isinstance(tree, list) and tree[0] == head


def _indices(name: str, tree: Tree) -> list[Tree]:
    """The indices of a sequence's entries, but for those that hold a variable which the tree binds."""
    if not isinstance(tree, list):
        return []
    found = tree[2:] if tree[:2] == ["call", name] else [x for part in tree for x in _indices(name, part)]
    binds = tree[0] in ("sum", "prod", "limit", "integral")
    return [x for x in found if not (binds and any(tree[1] in part for part in subtrees([x])))]


class Partitions(Blocks):
    """A place in a statement, at which sums over partitions are read too."""

    def _read(self, tree: Tree) -> Expr | None:
        match tree:
            case ["compositions" | "multiplicities", str(name), *_] if name in {*self.parts, *self.unknowns.sequences}:
                raise Inapplicable(f"{name} names both the parts of a partition and another sequence")
            case ["compositions", str(name), n, k, int(least), body] if least >= 0:
                size, count = self.reader.integer(n), self.reader.integer(k)
                self.must_hold(count)
                place = self._binding(name, Parts(count, least, (size,), {}))
                if k in range(1, FEW_PARTS + 1):
                    return If(size - count * least, place._nested(name, size, body, 1), self.ring.zero)
                return add(*(place._term(tree, name, x, partial(place._compositions, name)) for x in _terms(body)))
            case ["multiplicities", str(name), n, body]:
                self.must_hold(size := self.reader.integer(n))
                place = self._binding(name, Parts(size, 0, (), {}))
                return add(*(place._term(tree, name, x, partial(place._multiplicities, name)) for x in _terms(body)))
        return super()._read(tree)

    def _binding(self, name: str, parts: Parts) -> Self:
        return replace(self, parts={**self.parts, name: parts})

    def _with_part(self, name: str, index: Poly, value: Poly) -> Self:
        parts = self.parts[name]
        place = self._binding(name, parts._replace(values={**parts.values, index: value}))
        return replace(place, sizes=self.sizes | self.unknowns.indices(value))

    def _nested(self, name: str, left: Poly, body: Tree, position: int) -> Expr:
        """The sum over the parts from this position on, which add up to what is left."""
        count, least = self.parts[name].length.offset, self.parts[name].least
        index, low = self.ring.number(position), self.ring.number(least)
        if position == count:
            return self.given(left - low)._with_part(name, index, left).reader.expr(body)
        part = self.new_index(body, count - position - 1)
        high = left - least * (count - position)
        inside = self.given(part - low, high - part)._with_part(name, index, part)
        return unless_short(Sum(part.variables[0], low, high, inside._nested(name, left - part, body, position + 1)))

    def _is_over_parts(self, tree: Tree, head: str, name: str) -> bool:
        if not (_is(tree, head) and tree[2] == 1 and tree[3] is not None and name in called(tree[4])):
            return False
        return name not in called(tree[3]) and self.reader.poly(tree[3]) is self.parts[name].length

    def _sorted(self, name: str, body: Tree) -> tuple[list[Tree], list[Tree]]:
        """The products over all the parts, and the other factors."""
        products = [x for x in _factors(body) if self._is_over_parts(x, "prod", name)]
        return products, [x for x in _factors(body) if x not in products]

    def _named_parts(self, name: str, tree: Tree) -> list[Poly]:
        """The indices of the parts that the tree names one by one. They must all differ."""
        indices = list(dict.fromkeys(map(self.reader.integer, _indices(name, tree))))
        for index in indices:
            self.must_hold(index - 1, self.parts[name].length - index)
        for one, other in combinations(indices, 2):
            self.given(one - other, other - one).must_hold(self.ring.minus_one)
        return indices

    def _term(self, whole: Tree, name: str, body: Tree, read: Callable[[Tree], Expr]) -> Expr:
        """A factor that is a sum over the parts, and no known total, is taken outside the sum over partitions."""
        earlier = len(self.unknowns.duties)
        try:
            return read(body)
        except Moving:
            factors = _factors(body)
            each = next((x for x in factors if self._is_over_parts(x, "sum", name)), None)
            if each is None or each[1] in self.scope.names:
                raise
        del self.unknowns.duties[earlier:]
        factors.remove(each)
        outside = replace(self, parts={other: parts for other, parts in self.parts.items() if other != name})
        if not self.cell.implies((length := self.parts[name].length) - 1):
            empty = outside.given(-length)  # With no parts the factor is 0, and the others must still have values.
            empty.must_define(empty.reader.expr([*whole[:-1], ["*", 1, *factors]]))
        return outside.reader.expr([*each[:4], [*whole[:-1], ["*", each[4], *factors]]])

    def _any_part(self) -> tuple[Self, Poly, Poly]:
        """The place of a convolution's factor, with the variables for the position and the part."""
        position, part = (self.unknowns.index(self.depth + more) for more in (1, 2))
        return (
            replace(self, depth=self.depth + 2, forms=(position - 1,), sizes=self.sizes | {*part.variables}),
            position,
            part,
        )

    def _product_at(self, products: list[Tree], index: Poly) -> Expr:
        return mul(self.ring.one, *(self.at(x[1], index, x[4]) for x in products))

    def _compositions(self, name: str, body: Tree) -> Expr:
        """Each part that is named outside the products gets a sum of its own, and the others are a convolution."""
        ring, (k, least, (n,), _) = self.ring, self.parts[name]
        products, others = self._sorted(name, body)
        named, low = self._named_parts(name, ["*", 1, *others]), ring.number(least)
        place, left, ranges = self, n, []
        for done, index in enumerate(named, 1):
            part = place.new_index(body, len(named) - done)
            ranges.append((part, high := left - (k - done) * least))
            place, left = place.given(part - low, high - part)._with_part(name, index, part), left - part
        inside, position, part = self._any_part()
        inside = inside.given(part - least)
        factor = inside._with_part(name, position, part)._product_at(products, position)
        term = mul(
            place.reader.expr(["*", 1, *others]),
            *(place._product_at(products, index) for index in named),
            place._convolution(inside, factor, least, left, k, named),
        )
        for part, high in reversed(ranges):
            term = unless_short(Sum(part.variables[0], low, high, term))
        return If(n - k * least, term, ring.zero) if named else term

    def _multiplicities(self, name: str, body: Tree) -> Expr:
        """The sum of g(m(1) + ... + m(n)) times the product of w(j)^m(j)/m(j)! is that of g(k) W(n, k)/k! over k.

        W is the convolution of w, since k!/(m(1)! ... m(n)!) compositions have those multiplicities. A factor
        falling(m(r), s) takes away s parts of size r: it leaves w(r)^s times the sum for n - r s with g(k + s).
        """
        ring, n, k = self.ring, self.parts[name].length, self.new_index(body)
        products, others = self._sorted(name, body)
        inside, _, part = self._any_part()
        weight = self._weight(name, products)
        marks: dict[Poly, list[Tree]] = {r: [] for r in self._named_parts(name, ["*", 1, *others])}
        rest: list[Tree] = []
        for factor in others:
            named = self._named_parts(name, factor)
            (marks[named[0]] if named else rest).append(factor)

        def term(blocks: Poly, *forms: Poly) -> Expr:
            place = replace(self, sizes=self.sizes | {*k.variables})._binding(name, Parts(n, 0, (blocks, n), {}))
            return place.given(*forms).reader.expr(["*", 1, *rest])

        if marks:  # They are 0 in some terms, whose other factors must still have values.
            self.given(k - 1, n - k).must_define(term(k, k - 1, n - k))
        sums = []
        for choice in product(*(list(self._falling_factorials(name, r, each)) for r, each in marks.items())):
            left, taken, factors = n, ring.zero, []
            for r, (coefficient, s) in zip(marks, choice, strict=True):
                left, taken = left - self.unknowns.linear(r * s), taken + s
                factors += [coefficient, Power(substitute(weight, {part.variables[0]: r}), s)]
            ranges = k - 1, left - k
            convolution = self.given(*ranges)._convolution(inside.given(part - 1), weight, 1, left, k, [])
            summand = mul(term(k + taken, *ranges), convolution, reciprocal(Gamma(k + 1), ring))
            nothing_left = If(left, term(taken, left, -left), ring.zero)
            sums.append(
                mul(*factors, If(left - 1, unless_short(Sum(k.variables[0], ring.one, left, summand)), nothing_left))
            )
        return add(ring.zero, *sums)

    def _weight(self, name: str, products: list[Tree]) -> Expr:
        """The w, at the variable for a part, for which the factor of each size j is w(j)^m(j)/m(j)!."""
        ring, (inside, j, part) = self.ring, self._any_part()
        m = self.any_part(name, j)
        place = inside.given(m)
        factor = replace(place._with_part(name, j, m), sizes=place.sizes)._product_at(products, j)
        first = place._with_part(name, j, ring.one)._product_at(products, j)
        expected = mul(Power(first, m), reciprocal(Gamma(m + 1), ring))
        place.must_define(factor)

        def require_equal(goal: Goal) -> None:
            if Algebra(goal.cell).residual(goal.expr):
                raise Inapplicable("the factor of a multiplicity m is not a power divided by m!")

        in_every_case(Goal(subtract(factor, expected, ring), place.cell), require_equal)
        return inside.given(part - 1)._with_part(name, part, ring.one)._product_at(products, part)

    def _falling_factorials(self, name: str, r: Poly, marks: list[Tree]) -> Iterator[tuple[Expr, Poly]]:
        """The product of the factors as a total of c falling(m(r), s), by its pairs c and s."""
        ring, m = self.ring, self.unknowns.index(self.depth + 1)
        reader = replace(self, depth=self.depth + 1)._with_part(name, r, m).reader
        match marks:
            case [["falling", x, order, 1] | ["binomial", x, order]] if reader.poly(x) is m:
                self.must_hold(s := self.reader.integer(order))
                yield reciprocal(Gamma(s + 1), ring) if marks[0][0] == "binomial" else ring.one, s
                return
        if (poly := as_poly(self.must_define(reader.expr(["*", 1, *marks])))) is None:
            raise Inapplicable("a factor is not a polynomial in one multiplicity")
        values = [poly.substitute({m.variables[0]: ring.number(x)}) for x in range(poly.degree(m.variables[0]) + 1)]
        for order in range(len(values)):  # Newton's series
            difference = ring.total(values[x] * ((-1) ** (order - x) * comb(order, x)) for x in range(order + 1))
            if difference:
                yield mul(difference, reciprocal(Gamma(ring.number(order + 1)), ring)), ring.number(order)

    def _convolution(self, inside: Self, factor: Expr, least: int, n: Poly, k: Poly, omitted: list[Poly]) -> Expr:
        """The convolution over the positions 1 to k but for those omitted, of a factor that was read at `inside`."""
        unknowns, (_, position, part) = self.unknowns, self._any_part()
        unknowns.require_fixed(inside.must_define(factor), position, part)
        outside, factor = (
            (self.ring.one, factor) if omitted else inside._from_first_value(factor, least, position, part, k)
        )
        entries = {v: name for v, (name, index) in unknowns.entries.items() if index is position and moves(factor, [v])}
        if (reals := unknowns.new_reals(factor)) & entries.keys() and reals - entries.keys():
            raise Inapplicable("the factor of a part depends on the real entries of other blocks")
        if omitted and moves(factor, unknowns.moving_with(position) - entries.keys()):
            raise Inapplicable("a part is singled out, and the factors depend on their positions")
        size, count = unknowns.variable("N'", True), unknowns.variable("K'", True)
        totals = {name: unknowns.total(name, count) for name in entries.values()}
        facts = tuple(at_least_zero(*each) for each in unknowns.summed_conditions({*totals}, count, totals.__getitem__))
        name = f"{BLOCKS}compositions from {least} of {inside._normal_text(factor, part)}"
        name += f" without {spelled(tuple(omitted))}" * bool(entries)
        i, c, any_n, any_k = (x.variables[0] for x in (position, part, size, count))
        own = {v: totals[x].variables[0] for v, x in entries.items()}
        found = Convolution(factor, least, i, c, any_n, any_k, own, facts, tuple(omitted if entries else ()))
        sequences = [unknowns.entries[v][0] for v in unknowns.convolutions.setdefault(name, found).totals]
        if sequences:
            unknowns.require_fixed(mul(k, *omitted))
            unknowns.note_range({*sequences}, self.ring.one, k)
        sums = (unknowns.first(x, k) - self.ring.total(unknowns.entry(x, p) for p in omitted) for x in sequences)
        return mul(outside, Call(name, (n, k - len(omitted), *sums)))

    def _from_first_value(self, factor: Expr, least: int, position: Poly, part: Poly, k: Poly) -> tuple[Expr, Expr]:
        """The product of the factor's first values, and the factor over them, unless they are rational and alike.

        The first value must not hold a function whose name starts with %, which a later step may show to be zero.
        """
        ring, moving = self.ring, self.unknowns.moving_with(position)
        first = substitute(factor, {part.variables[0]: ring.number(least)})
        if any(call.name.startswith("%") for call in nodes(first, Call)):
            return ring.one, factor
        terms = normal_terms(first, self.cell, moving) or []
        if len(terms) != 1 or not (
            terms[0].gammas() or moves(mul(ring.one, *terms[0].factors, *terms[0].powers), moving)
        ):
            return ring.one, factor
        try:
            require_defined(reciprocal(first, ring), self.cell)
        except (Inapplicable, Cases):
            return ring.one, factor
        return self.product_of(first, position, k), mul(factor, reciprocal(first, ring))

    def _normal_text(self, factor: Expr, part: Poly) -> str:
        """The same for factors with the same normal form, and for no others."""
        terms = normal_terms(factor, self.cell, part.variables)
        if terms is None or len(terms) != 1:
            return f"{spelled(factor)} at {spelled(part)}"
        pairs = sorted(map(spelled, [*terms[0].factors.items(), *terms[0].powers.items()]))
        return f"{terms[0].scale} {' '.join(pairs)} at {spelled(part)}"
