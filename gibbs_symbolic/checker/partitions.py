"""Reading sums over compositions and over multiplicities, in terms of convolutions."""

from collections.abc import Iterator
from dataclasses import replace
from math import comb
from typing import Self

from ..errors import Inapplicable
from ..terms.block_factors import moves, normal_terms
from ..terms.cancellation import Algebra
from ..terms.cases import Cases, Goal, in_every_case
from ..terms.definedness import require_defined
from ..terms.expressions import add, as_poly, mul, reciprocal, substitute, subtract, unless_short, variables_of
from ..terms.polynomials import Poly
from ..terms.syntax import Call, Expr, Gamma, If, Power, Sum
from .blocks import Blocks, Parts, Tree, called, subtrees
from .unknowns import BLOCKS, Convolution, at_least_zero, spelled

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
                return add(*(place._compositions(name, term) for term in _terms(body)))
            case ["multiplicities", str(name), n, body]:
                self.must_hold(size := self.reader.integer(n))
                return add(*(self._multiplicities(name, size, term) for term in _terms(body)))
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
        part = self.scope.index_over(
            ["compositions", name, 0, count - position, least, body] if count - position > 1 else body
        )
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

    def _named_part(self, name: str, tree: Tree) -> Poly | None:
        """The index of the first part that the tree names outside the sums and products in it."""
        bound = {part[1] for part in subtrees(tree) if part[0] in ("sum", "prod")}
        for call in subtrees(tree):
            if call[:2] == ["call", name] and not any(index in part for part in subtrees(call[2:]) for index in bound):
                return self.reader.integer(call[2])
        return None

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
        """One part may stand outside the products: a named one, or each in turn in a sum. All parts are then alike."""
        ring, (k, least, (n,), _) = self.ring, self.parts[name]
        products, others = self._sorted(name, body)
        inside, position, part = self._any_part()
        inside = inside.given(part - least)
        factor = inside._with_part(name, position, part)._product_at(products, position)
        each = next((x for x in others if self._is_over_parts(x, "sum", name)), None)
        if (index := self._named_part(name, ["*", *others])) is None and each is None:
            return mul(self.reader.expr(["*", 1, *others]), self._convolution(inside, factor, least, n, k))
        b, low, high = self.scope.index_over(body), ring.number(least), n - (k - 1) * least
        within = self.given(k - 1, b - low, high - b)
        if index is not None:
            self.must_hold(index - 1, k - index)
            marked = within._with_part(name, index, b).reader.expr(["*", *others])
        elif each is not None:
            others.remove(each)
            one = replace(within, depth=inside.depth)._with_part(name, position, b).at(each[1], position, each[4])
            marked = mul(k, one, within.reader.expr(["*", 1, *others]))
        if moves(mul(factor, marked), self.unknowns.moving_with(position)):
            raise Inapplicable("one part is singled out among parts that are not alike")
        rest = within._convolution(inside, factor, least, n - b, k - 1)
        term = mul(marked, substitute(factor, {part.variables[0]: b}), rest)
        return If(k - 1, If(high - low, unless_short(Sum(b.variables[0], low, high, term)), ring.zero), ring.zero)

    def _multiplicities(self, name: str, n: Poly, body: Tree) -> Expr:
        """The sum of g(m(1) + ... + m(n)) times the product of w(j)^m(j)/m(j)! is that of g(k) W(n, k)/k! over k.

        W is the convolution of w, since k!/(m(1)! ... m(n)!) compositions have those multiplicities. A factor
        falling(m(r), s) takes away s parts of size r: it leaves w(r)^s times the sum for n - r s with g(k + s).
        """
        ring, k = self.ring, self.scope.index_over(body)
        unknown = self._binding(name, Parts(n, 0, (), {}))
        products, others = unknown._sorted(name, body)
        inside, position, part = unknown._any_part()
        weight = unknown._weight(name, products)
        marks = [x for x in others if unknown._named_part(name, x) is not None]
        r = unknown._named_part(name, ["*", *marks]) or ring.one
        self.must_hold(*([r - 1, n - r] if marks else []))

        def term(blocks: Poly, *forms: Poly) -> Expr:
            place = replace(self, sizes=self.sizes | {*k.variables})._binding(name, Parts(n, 0, (blocks, n), {}))
            return place.given(*forms).reader.expr(["*", 1, *(x for x in others if x not in marks)])

        sums = []
        for coefficient, s in unknown._falling_factorials(name, r, marks):
            if not (left := n - r * s).is_linear:
                raise Inapplicable("both the size of the blocks and the order of the factorial are symbols")
            ranges = k - 1, left - k
            convolution = self.given(*ranges)._convolution(inside.given(part - 1), weight, 1, left, k)
            summand = mul(term(k + s, *ranges), convolution, reciprocal(Gamma(k + 1), ring))
            total = If(
                left - 1,
                unless_short(Sum(k.variables[0], ring.one, left, summand)),
                If(left, term(s, left, -left), ring.zero),
            )
            taken = Power(substitute(weight, {part.variables[0]: r}), s) if s else ring.one
            sums.append(mul(coefficient, taken, total))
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

    def _convolution(self, inside: Self, factor: Expr, least: int, n: Poly, k: Poly) -> Expr:
        """W(n, k) for a factor that was read at the place `inside`."""
        unknowns, (_, position, part) = self.unknowns, self._any_part()
        unknowns.require_fixed(inside.must_define(factor), position, part)
        outside, factor = inside._from_first_value(factor, least, position, part, k)
        entries = {
            v: unknowns.entries[v][0]
            for v in sorted(variables_of(factor))
            if unknowns.entries.get(v, ("", None))[1] is position
        }
        if (reals := unknowns.new_reals(factor)) & entries.keys() and reals - entries.keys():
            raise Inapplicable("the factor of a part depends on the real entries of other blocks")
        size, count = unknowns.variable("N'", True), unknowns.variable("K'", True)
        totals = {name: unknowns.total(name, count) for name in entries.values()}
        facts = tuple(at_least_zero(*each) for each in unknowns.summed_conditions({*totals}, count, totals.__getitem__))
        name = f"{BLOCKS}compositions from {least} of {inside._normal_text(factor, part)}"
        i, c, any_n, any_k = (x.variables[0] for x in (position, part, size, count))
        found = Convolution(
            factor, least, i, c, any_n, any_k, {v: totals[x].variables[0] for v, x in entries.items()}, facts
        )
        sequences = [unknowns.entries[v][0] for v in unknowns.convolutions.setdefault(name, found).totals]
        if sequences:
            unknowns.note_range({*sequences}, self.ring.one, k)
        return mul(outside, Call(name, (n, k, *(unknowns.first(x, k) for x in sequences))))

    def _from_first_value(self, factor: Expr, least: int, position: Poly, part: Poly, k: Poly) -> tuple[Expr, Expr]:
        """If the factor's first value differs from block to block, the product of those, and the factor over it."""
        ring, moving = self.ring, self.unknowns.moving_with(position)
        first = substitute(factor, {part.variables[0]: ring.number(least)})
        terms = normal_terms(first, self.cell, moving) or []
        if len(terms) != 1 or not any(moves(key, moving) for key in (*terms[0].factors, *terms[0].powers)):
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
