"""The mean of any expression in the counts, brought down to the factorial moments that `Seating` derives."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import sympy
from sympy import Add, Expr, KroneckerDelta, Mul, S, Sum, binomial, factorial, floor, oo

from ..errors import GibbsError, OutOfScope, TooLarge
from ..notation import falling, rising, stirling2
from ..notation.random_counts import (
    Count,
    FirstOfSpecies,
    GivenSample,
    NewIndividuals,
    NewSpecies,
    NewSpeciesOfSize,
    SeenAgain,
    SeenAgainTimes,
    Species,
    SpeciesOfSize,
)
from ..proving.statements.domains import Domain, at_least, outermost
from ..terms.deadline import tick
from .indicators import Indicator, equal, indicator, ordered, settled, total
from .seating import BEFORE, SIZE, GrownTo, Orders, Seating, Start, index
from .setting import Setting

# The highest power of an expression in the counts that is multiplied out.
MAX_POWER = 24


def time_of(count: Count) -> Expr:
    """The number of individuals after which the count is known."""
    return count.args[-1] + count.args[-2] if count.looks_ahead else count.args[-1]


def starts_in(given: Any, blocks: Any) -> Iterator[tuple[Start, Any]]:
    """Each part of a condition from which a derivation can start, with its start. A sample has so many blocks."""
    parts = list(sympy.ordered(sympy.And.make_args(given)))
    for part in (part for part in parts if isinstance(part, GivenSample)):
        yield Start(part.args[0], blocks, has_sizes=True), part
    for part in (part for part in parts if isinstance(part, sympy.Eq)):
        for count, value in (part.args, part.args[::-1]):
            if isinstance(count, Species) and count.args[0] is not oo and value.is_integer:
                yield Start(count.args[0], value), part


@dataclass(frozen=True)
class Means:
    """Means in one model. The domain says which of two times comes first."""

    setting: Setting
    domain: Domain
    blocks: Any

    def given(self, x: Expr, condition: Any) -> Expr:
        """E[x | condition]. What the start does not take of the condition goes by Bayes' rule."""
        counts = sympy.Tuple(x, condition).atoms(Count)
        options = starts_in(condition, self.blocks)
        start, used = next((each for each in options if self._may_start(each[0], counts)), (BEFORE, sympy.true))
        rest = [part for part in sympy.And.make_args(condition) if part != used]
        if any(isinstance(part, GivenSample) for part in rest):
            raise OutOfScope("a count is not known to come after the sample that is given")
        event = self._from(start, indicator(sympy.And(*rest)))
        if event == 0:
            raise OutOfScope("what is given has no chance")
        if event == 1:
            return self.mean(x, start)
        # Each is settled on its own, or an indicator would cancel where the event has no chance.
        return settled(self.mean(x * event, start), self.domain) / settled(self.mean(event, start), self.domain)

    def _may_start(self, start: Start, counts: set[Count]) -> bool:
        return all(self._is_before(start.n, c.args[-1] - int(isinstance(c, FirstOfSpecies))) for c in counts)

    def _is_before(self, first: Any, second: Any) -> bool:
        return second is oo or (first is not oo and self.domain.implies(at_least(second, first)))

    def _from(self, start: Start, x: Expr) -> Expr:
        """The expression in the counts of what comes after the start."""
        n, k, has_sizes = start

        def written(count: Count) -> Expr:
            time = count.args[-1]
            more = oo if time is oo else (time - n).expand()
            if count.looks_ahead and count.args[-2] == 0 and not isinstance(count, GrownTo):
                is_every_species = equal(count.args[0], 0) if isinstance(count, SeenAgainTimes) else S.Zero
                return is_every_species * written(Species(time))
            match count:
                case FirstOfSpecies():
                    return written(NewSpecies(1, time - 1))
                case Species():
                    return k if more == 0 else k + NewSpecies(more, n)
                case SpeciesOfSize() if more != 0:
                    return NewSpeciesOfSize(count.args[0], more, n) + (GrownTo(count.args[0], more, n) if n != 0 else 0)
                case SpeciesOfSize() if has_sizes or n == 0:
                    return total(KroneckerDelta(SIZE(i := index("i")), count.args[0]), i, 1, k) if n != 0 else S.Zero
                case SeenAgain():
                    return written(Species(time)) - written(SeenAgainTimes(0, *count.args))
                case SeenAgainTimes() if time == 0:
                    return S.Zero
                case NewIndividuals() if time == 0:
                    return count.args[0]
            return count

        return x.xreplace({count: written(count) for count in x.atoms(Count)})

    def mean(self, x: Expr, start: Start) -> Expr:
        """E[x], given the start."""
        tick()
        groups: dict[tuple[Expr, frozenset[Any]], list[Expr]] = defaultdict(list)
        values = []
        for term in terms_of(self._from(start, x)):
            if isinstance(big := _random_factor(term, Sum), Sum):
                inner, (i, low, high) = outermost(big)
                if low.has(Count) or high.has(Count):
                    raise OutOfScope(f"the sum {big} has a random number of terms")
                inside, fresh = self.domain.within(i, low, high), index(i.name)
                each = Means(self.setting, inside.given(*_renamed(inside, i, fresh)), self.blocks)
                values.append(total(each.mean(term / big * inner.xreplace({i: fresh}), start), fresh, low, high))
                continue
            # Powers of the number of new species stay together, so that they share one sum.
            plain, others = sympy.sift(Mul.make_args(term), lambda f: _is_plain(f, start), binary=True)
            groups[Mul(*others), frozenset(Mul(*plain).atoms(Count))].append(Mul(*plain))
        for (others, counts), plain in groups.items():
            if len(counts) == 1 and (others, frozenset()) in groups and others.has(Count):
                plain, groups[others, frozenset()][:] = plain + groups[others, frozenset()], []
            values.append(self._term(sympy.factor_terms(Add(*plain)) * others, start) if plain else S.Zero)
        return Add(*values)

    def _term(self, x: Expr, start: Start) -> Expr:
        constant, x = x.as_independent(Count, as_Add=False)
        if not (counts := x.atoms(Count)):
            return constant * x
        ahead = [count for count in counts if count.looks_ahead]
        times = {time for count in ahead for time in (count.args[-1], time_of(count)) if (time - start.n).expand() != 0}
        if len(times) <= 1:
            return constant * self._at_one_time(x, Seating(self.setting, start, ahead[0].args[-2] if ahead else S.Zero))
        first = next((t for t in sorted(times, key=str) if all(self._is_before(t, other) for other in times)), None)
        if first is None:
            raise OutOfScope(f"it is not known which of {', '.join(sorted(map(str, times)))} is least: assume it")
        return constant * self._in_two_steps(x, start, first)

    def _in_two_steps(self, x: Expr, start: Start, time: Any) -> Expr:
        """The mean of the mean given the number of species at that time, on which alone the new species depend."""
        k, earlier, later = index("k"), {}, {}
        for count in x.atoms(Count):
            if isinstance(count, NewSpecies) and count.args[1] == start.n:
                later[count] = Species(time_of(count)) - start.k
            elif self._is_before(time_of(count), time):
                earlier[count] = sympy.Dummy()
            elif count.args[-1] == start.n == 0 and isinstance(count, NewSpeciesOfSize):
                later[count] = SpeciesOfSize(*count.args[:2])
            elif count.args[-1] == start.n:
                raise OutOfScope(f"no joint law of {count} with an earlier count is derived")
        future = x.xreplace(earlier | later)
        if (earlier or start.n != 0) and future.has(SeenAgainTimes, SpeciesOfSize):
            raise OutOfScope("no joint law of the old species at two times is derived")
        inside = Means(self.setting, self.domain.given(at_least(k, 1), at_least(time, k)), self.blocks)
        back = {name: count for count, name in earlier.items()}
        inner = inside.mean(future, Start(time, k)).xreplace(back)
        if inner.has(*earlier) and not all(earlier.keys().isdisjoint(big.atoms(Count)) for big in inner.atoms(Sum)):
            raise OutOfScope("the counts at two times do not separate")
        seating, seen = Seating(self.setting, start, (time - start.n).expand()), sympy.Tuple(*earlier)
        new = NewSpecies(seating.m, start.n)
        parts = [term.as_independent(*seen, as_Add=False) if earlier else (term, S.One) for term in terms_of(inner)]
        value = Add(*(self._at_one_time(own, seating, (of_k.xreplace({k: start.k + new}))) for of_k, own in parts))
        if start.n != 0 or self.domain.implies(at_least(time, 1)):
            return value
        at_once = {c: c.func(*c.args[:-1], 0) for c in future.atoms(Count) if (c.args[-1] - time).expand() == 0}
        at_zero = self.mean(future.xreplace(at_once | dict.fromkeys(back, S.Zero)), start)
        return ordered(1, time) * value + ordered(time, 0) * at_zero

    def _at_one_time(self, x: Expr, seating: Seating, times: Expr = S.One) -> Expr:
        """The mean of x times a function of the number of new species."""
        n, m = seating.start.n, seating.m
        if m is oo:
            if (x * times).atoms(Count) != {NewSpecies(m, n)}:
                raise OutOfScope("of the whole population, only the number of species is known")
            return self._in_the_population(x * times, seating)
        value = self._moment(x, times, {}, seating)
        if n != 0:
            return value
        nobody = (x * times).xreplace(dict.fromkeys((x * times).atoms(Count), S.Zero))
        return value if self.domain.implies(at_least(m, 1)) else ordered(1, m) * value + ordered(m, 0) * nobody

    def _in_the_population(self, x: Expr, seating: Seating) -> Expr:
        unseen = NewSpecies(oo, seating.start.n)
        if not self.domain.implies(at_least(self.setting.alpha, 0)):
            return seating.unseen_mean(lambda j: x.xreplace({unseen: j}))
        if self.setting.unknown:
            raise OutOfScope("general weights may give a single species, whatever their type")
        large = sympy.Dummy(positive=True)
        x = x.xreplace({each: _beside_infinity(each.args[0], unseen) for each in x.atoms(Indicator) if each.has(oo)})
        x = x.xreplace({unseen: large})
        events = {each: _holds_at_last(each.args[0], large) for each in x.atoms(Indicator) if each.has(large)}
        if not (x := x.xreplace(events)).has(large):
            return x
        if x.is_polynomial(large) and sympy.Poly(x, large).LC().is_positive:
            return oo
        raise OutOfScope("the population has infinitely many species, since alpha >= 0")

    def _moment(self, x: Expr, times: Expr, orders: Orders, seating: Seating) -> Expr:
        """Write one count of species after another in falling factorials."""
        tick()
        new, individuals = NewSpecies(seating.m, seating.start.n), NewIndividuals(seating.m, seating.start.n)
        marks = sorted(x.atoms(Count) - {new, individuals}, key=sympy.default_sort_key)
        for one, other in combinations([] if orders else marks, 2):
            if type(one) is type(other) and not self.domain.excludes(same := sympy.Eq(one.args[0], other.args[0])):
                return self._with_equal_sizes(x, times, seating, one, other, same)
        if marks:
            return Add(*self._in_factorials(x, times, orders, seating, marks[0]))
        x *= times
        if not (orders or x.has(Count)):
            return x
        if not (orders or x.has(new)) and (powers := as_factorials(x, individuals)):
            return Add(*(c * seating.individuals_moment(r) for r, c in powers.items()))
        return seating.moment(orders, lambda j, s: x.xreplace({new: j, individuals: s}), x.has(individuals))

    def _with_equal_sizes(self, x: Expr, times: Expr, seating: Seating, one: Count, other: Count, same: Any) -> Expr:
        """The mean for two different sizes, with a correction where they are the same."""
        gap = (one.args[0] - other.args[0]).expand()
        size = next((symbol for symbol in sympy.ordered(gap.free_symbols) if abs(gap.coeff(symbol)) == 1), None)
        if size is None:
            raise OutOfScope(f"it is not known whether {one} and {other} are the same count")
        apart = Means(self.setting, self.domain.given(sympy.Ne(*same.args, evaluate=False)), self.blocks)
        different, equating = apart._moment(x, times, {}, seating), {size: size - gap * gap.coeff(size)}
        alike = self._moment(x.xreplace({one: other}), times, {}, seating)
        return different + equal(*same.args) * _without_shared_terms(
            alike.xreplace(equating), different.xreplace(equating)
        )

    def _in_factorials(self, x: Expr, times: Expr, orders: Orders, seating: Seating, count: Count) -> Iterator[Expr]:
        def moment(rest: Expr, r: Any) -> Expr:
            return self._moment(rest, times, orders | ({count: S(r)} if r != 0 else {}), seating)

        rest, own = x.as_independent(count, as_Add=False)
        if powers := as_factorials(own, count):
            yield from (moment(c * rest, r) for r, c in powers.items())
            return
        most, r = _most(count, seating), index("r")
        base, exponent = own.as_base_exp()
        slope, is_alone = exponent.coeff(count), own.atoms(Count) == {count}
        if is_alone and not (base.has(count) or slope.has(count)) and exponent == slope * count:
            yield total((base**slope - 1) ** r / factorial(r) * moment(rest, r), r, 0, most)
            return
        value = index("x")
        chance = (-1) ** (r - value) / (factorial(value) * factorial(r - value))
        yield total(
            _at_value(own, count, value, lambda f: total(chance * moment(f * rest, r), r, value, most)), value, 0, most
        )


def _at_value(own: Expr, count: Count, value: Expr, mean: Any) -> Expr:
    """The mean of ``own`` where the count has this value, with the factors that are no longer random in front."""
    fixed, random = own.xreplace({count: value}).as_independent(Count, as_Add=False)
    return fixed * mean(random)


def _without_shared_terms(first: Expr, second: Expr) -> Expr:
    """first - second, in which sums that differ only by their dummy index cancel."""
    terms = defaultdict(list)
    for term in (*terms_of(first, Sum), *(-term for term in terms_of(second, Sum))):
        c, rest = term.as_coeff_Mul()
        terms[rest.as_dummy()].append((c, rest))
    return Add(*(sum(c for c, _ in alike) * alike[0][1] for alike in terms.values()))


def _renamed(domain: Domain, old: Any, new: Any) -> list[Any]:
    return [each.xreplace({old: new}) for each in domain.conditions]


def _beside_infinity(relation: Any, unseen: Count) -> Expr:
    """The indicator of a relation. One that compares an infinite count with infinity is decided."""
    if not {oo, -oo} & {*relation.args}:
        return Indicator(relation)
    sides = [side.xreplace({unseen: oo}) for side in relation.args]
    if not {oo, -oo} >= {*sides}:
        raise OutOfScope("the population has infinitely many species, since alpha >= 0")
    return Indicator(relation.func(*sides))


def _holds_at_last(relation: Any, large: sympy.Dummy) -> Expr:
    """1 if the relation holds once ``large`` is large enough, and 0 if it then fails."""
    slope = (relation.lhs - relation.rhs).diff(large)
    if not slope.is_Rational:
        raise OutOfScope("the population has infinitely many species, since alpha >= 0")
    return Indicator(relation.func(slope, 0))


def _most(count: Count, seating: Seating) -> Expr:
    """A bound on a count of species."""
    if isinstance(count, NewSpeciesOfSize):
        return floor(seating.m / count.args[0])
    return seating.start.k


def _is_plain(factor: Expr, start: Start) -> bool:
    counts = factor.atoms(Count)
    if not counts:
        return not factor.has(Indicator)
    return all(isinstance(c, NewSpecies) and c.args[1] == start.n for c in counts) and factor.as_base_exp()[0] in counts


def _random_factor(term: Expr, kind: Any) -> Expr | None:
    return next((factor for factor in Mul.make_args(term) if isinstance(factor, kind) and factor.has(Count)), None)


def terms_of(x: Expr, kind: Any = Count) -> list[Expr]:
    """The terms of x, multiplied out only where they hold that kind of part."""
    if not x.has(kind):
        return [x]
    if x.is_Add:
        return list(Add.make_args(Add(*(term for part in x.args for term in terms_of(part, kind)))))
    if isinstance(x, rising | falling | sympy.rf | sympy.ff | binomial) and x.args[1] in range(MAX_POWER + 1):
        expanded = sympy.expand_func(x)
        return [x] if expanded == x else terms_of(expanded, kind)
    if x.is_Pow and x.exp.is_Add and not x.base.has(kind):
        return [Mul(*(x.base**term for term in Add.make_args(x.exp.expand())))]
    if x.is_Pow and x.exp.is_Integer and x.exp > 1 and x.base.is_Add:
        if x.exp > MAX_POWER:
            raise TooLarge(f"the power {x.exp} of a sum of counts is past the limit of {MAX_POWER}")
        factors = [x.base] * x.exp
    elif x.is_Mul:
        factors = list(x.args)
    else:
        return [x]
    product = [S.One]
    for factor in factors:
        tick()
        product = list(Add.make_args(Add(*(a * b for a in product for b in terms_of(factor, kind)))))
    return product


def as_factorials(x: Expr, count: Count) -> dict[Expr, Expr] | None:
    """The coefficients of a function of one count in its falling factorials, by their orders."""
    constant, own = x.as_independent(count, as_Add=False)
    if isinstance(own, falling | sympy.ff | binomial) and own.args[0] == count and own.args[2:] in ((), (1,)):
        r = own.args[1]
        return None if r.has(Count) else {r: constant / (factorial(r) if isinstance(own, binomial) else 1)}
    base, power = own.as_base_exp()
    if base == count and power.is_Integer and power > 0:
        if power > MAX_POWER:
            raise GibbsError(f"the power {power} of {count} is past the limit of {MAX_POWER}")
        return {S(r): constant * stirling2(power, r) for r in range(1, power + 1)}
    return None
