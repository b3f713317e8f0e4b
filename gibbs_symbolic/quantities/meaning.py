"""What a statement about a model means: its domain, and a formula for each probability, moment and weight in it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import sympy
from sympy import Eq, Expr, Function, Mul, Piecewise, Product, S, Sum, Symbol, oo, zoo
from sympy.core.function import AppliedUndef

from ..errors import GibbsError, OutOfScope
from ..notation import falling, rising
from ..notation.random_counts import (
    Count,
    Covariance,
    Expectation,
    FirstOfSpecies,
    GivenSample,
    ModelSymbol,
    NewSpeciesOfSize,
    PartitionChance,
    Probability,
    SeenAgainTimes,
    SpeciesOfSize,
    Summary,
    Weight,
)
from ..proving.statements.claims import Claim
from ..proving.statements.domains import Domain, at_least, in_symbols, outermost, readable
from ..proving.statements.hypotheses import fixed_parameters
from ..text.subscripted import unified
from .indicators import equal, indicator, ordered, settled, total, with_named_indices
from .infinite import where_finite
from .means import Means, starts_in
from .seating import SIZE, index
from .setting import Setting

_BLOCKS = "k"  # the letter for the number of species in a given sample


@dataclass(frozen=True)
class Sizes:
    """A sample in a statement: ``blocks`` species, of sizes ``function(i)``, which add up to ``total``."""

    function: Any
    blocks: Any
    total: Any


@dataclass(frozen=True)
class Meaning:
    """A statement or a quantity, in symbols that are declared whole where they count, on its whole domain.

    ``letters`` maps those symbols back to the author's. ``support`` has the conditions that the author left unsaid.
    """

    expr: Any
    setting: Setting
    domain: Domain
    letters: dict[Symbol, Symbol]
    sizes: Sizes | None = None
    support: tuple[Any, ...] = ()

    @classmethod
    def of(cls, expr: Any, conditions: Iterable[Any], setting: Setting, is_claim: bool) -> "Meaning":
        """A claim may leave unsaid that the sample is large enough. A derived formula then has a case for it."""
        expr, *stated = _with_weights_and_sizes([expr, *conditions], setting)
        _require_plain(expr, setting)
        rule = _own_symbols(expr, stated, setting)
        expr, *stated = (in_symbols(part, rule) for part in (expr, *stated))
        setting, letters = setting.xreplace(rule), {ours: theirs for theirs, ours in reversed(rule.items())}
        for part in expr.atoms(Count, GivenSample):
            if not all(x is oo or x.is_integer for x in part.args):
                raise OutOfScope(f"a size in {part} may not be a whole number")
        whole = {symbol.name for symbol in letters if symbol.is_integer}
        fixed = fixed_parameters([each for each in stated if not each.has(AppliedUndef)], whole)
        at_fixed = setting.xreplace({x: fixed[x.name] for x in setting.symbols if x.name in fixed})
        meaning = cls(expr, at_fixed, Domain().given(*setting.conditions, *stated), letters, _sizes(expr))
        needed = [each for each in meaning._needed(expr) if each.free_symbols <= meaning.symbols]
        counts = [x for x in sympy.ordered(meaning.symbols) if x.is_integer and not letters.get(x, x).is_integer]
        needed += [at_least(x, 0) for x in counts if not _may_be_negative(x, stated)]
        domain = meaning.domain.given(*needed)
        if domain.is_empty or sympy.false in at_fixed.conditions:
            raise GibbsError(f"no point meets the conditions {', '.join(map(str, domain.conditions))}")
        return replace(meaning, domain=domain)._on_the_support(stated, is_claim)

    @cached_property
    def _blocks(self) -> Any:
        return self.sizes.blocks if self.sizes else None

    @property
    def size(self) -> Any:
        """The function that gives the sizes of the sample's blocks, if there is a sample."""
        return self.sizes.function if self.sizes else None

    @cached_property
    def symbols(self) -> set[Symbol]:
        sizes = (self.sizes.blocks, self.sizes.total) if self.sizes else ()
        growing = (limit.args[1] for limit in self.expr.atoms(sympy.Limit) if limit.has(ModelSymbol))
        return set(sympy.Tuple(self.expr, *sizes, *growing).free_symbols) | self.setting.symbols

    @property
    def fixed_conditions(self) -> list[Any]:
        """The conditions, less those on the variable of a limit, which must hold once that is large."""
        limits = [limit for limit in self.expr.atoms(sympy.Limit) if limit.has(ModelSymbol)]
        growing = {limit.args[1] for limit in limits if limit.args[2] is oo} - self.expr.free_symbols
        dropped = [each for each in self.conditions if each.free_symbols & growing]
        for each, x in product(dropped, growing):
            if each.has(x) and (each.rel_op[0] not in "<>" or not (each.gts - each.lts).diff(x).is_positive):
                raise OutOfScope(f"{each} does not hold for all large {x}")
        return [each for each in self.conditions if each not in dropped]

    @property
    def conditions(self) -> list[Any]:
        return list(self.domain.conditions)

    def hypotheses_on(self, formula: Any) -> list[Any]:
        """What the prover must be told of general weights, and of the sizes of a sample, if the formula has them."""
        hypotheses = self.setting.hypotheses if self.setting.unknown and formula.has(self.setting.unknown) else []
        if self.sizes and formula.has(size := self.sizes.function):
            i = sympy.Dummy("i", integer=True)
            in_all = Eq(Sum(size(i), (i, 1, self.sizes.blocks)), self.sizes.total, evaluate=False)
            hypotheses += [at_least(size(i), 1), in_all]
        return hypotheses

    @cached_property
    def names(self) -> set[str]:
        """The letters that an index may not have."""
        return {symbol.name for symbol in (*self.letters, *self.symbols, *self.expr.atoms(Symbol))} | {SIZE.name}

    def _needed(self, expr: Any) -> Iterator[Any]:
        """The conditions without which a part has no meaning."""
        for part in sympy.preorder_traversal(expr):
            if isinstance(part, Count):
                yield from _in_range(part)
            elif isinstance(part, Summary):
                for start, _ in starts_in(part.given, self._blocks):
                    yield from _possible(start.n, start.k, self.setting)
                factorials = sympy.Tuple(*part.operands).atoms(falling, rising, sympy.ff, sympy.rf, sympy.binomial)
                yield from (at_least(x.args[1], 0) for x in factorials if x.args[0].has(Count) > x.args[1].has(Count))
            elif isinstance(part, PartitionChance):
                letter, blocks, enlarged, extra = part.args
                yield from (at_least(size, 1) for size in extra)
                yield from (at_least(enlarged, 1), at_least(blocks, enlarged)) if enlarged != 0 else ()
                yield from (at_least(blocks, 1), at_least(self.sizes.total, blocks)) if self.sizes and blocks else ()

    def _on_the_support(self, stated: list[Any], is_claim: bool) -> "Meaning":
        """Narrow the domain by what goes without saying, where the author has stated no range."""
        ranged = sympy.Tuple(*(each for each in stated if not each.has(AppliedUndef)))
        alone = {symbol for each in ranged if len(each.free_symbols) == 1 for symbol in each.free_symbols}
        divisors = {x.base for x in self.expr.atoms(sympy.Pow) if x.base.is_Symbol and x.exp.is_negative}
        meaning = self

        def adopt(conditions: Iterable[Any], said: bool) -> None:
            nonlocal meaning
            for each in map(readable, conditions):
                domain = meaning.domain
                if each.free_symbols <= self.symbols and not (domain.implies(each) or domain.excludes(each)):
                    meaning = replace(meaning, domain=domain.given(each), support=(*meaning.support, *[each] * said))

        for count in sympy.ordered(self.expr.atoms(Count)):
            if (time := count.args[-1]) is not oo and not time.free_symbols & alone:
                adopt([at_least(time, 1)], False)
            if count.looks_ahead and (more := count.args[-2]) in divisors - alone:
                adopt([at_least(more, 1)], True)
        for weight in sympy.ordered(self.expr.atoms(Weight)):
            n, k = weight.args
            adopt([at_least(k, 1), at_least(n, k)], bool(k.free_symbols & ranged.free_symbols))
            adopt([] if n.free_symbols & alone else [at_least(n, 1)], False)
        for summary in sympy.ordered(self.expr.atoms(Summary)):
            if not summary.free_symbols <= self.symbols:
                continue
            for count in sympy.ordered(summary.atoms(SpeciesOfSize, NewSpeciesOfSize, SeenAgainTimes)):
                size, room = count.args[:2]
                if size.is_number:
                    is_unsaid = is_claim and not room.free_symbols & alone
                else:
                    is_unsaid = not any(each.has(*size.free_symbols) and each.has(room) for each in ranged)
                adopt([at_least(room, size)] if is_unsaid and room is not oo else [], True)
            values = _values_in(summary) - ranged.free_symbols
            guards = meaning._guards(summary) if values else ()
            adopt((each for each in guards if each.free_symbols & values), True)
            if summary.given is not sympy.true and len(sympy.And.make_args(summary.given)) > len(
                [*starts_in(summary.given, S.One)][:1]
            ):
                with suppress(OutOfScope):
                    adopt(_guards_of(self.written(summary, meaning.domain), above=False), True)
        added = [each for each in meaning.conditions if each not in (*self.setting.conditions, *stated)]
        domain = _without_repeats(meaning.domain, added)
        return replace(meaning, domain=domain, support=tuple(x for x in meaning.support if x in domain.conditions))

    def _guards(self, summary: Summary) -> list[Any]:
        """The conditions outside which the derivation gives 0, for the event that each count has its value."""
        if isinstance(summary, Probability):
            parts = [
                Eq(*p.args, evaluate=False) if p.is_Relational else p for p in sympy.And.make_args(summary.args[0])
            ]
            summary = Probability(sympy.And(*parts), summary.given)
        try:
            formula = self.written(summary, self.domain)
        except OutOfScope:
            return [at_least(value, 0) for value in sympy.ordered(_values_in(summary))]
        return list(_guards_of(formula))

    @cached_property
    def formula(self) -> Any:
        """The statement with formulas alone in it. Raises `OutOfScope` where no derivation is known."""
        return with_named_indices(self.written(self.expr, self.domain), self.names)

    def written(self, expr: Any, domain: Domain) -> Any:
        """A part of the statement in formulas alone. What cancels here is looked at in written_parts.py."""
        if not expr.has(ModelSymbol):
            return expr
        if isinstance(expr, Count):
            raise OutOfScope(f"{expr} is random: only its probabilities and moments have values")
        if not isinstance(expr, ModelSymbol):
            return self._over_sizes(domain.mapped(expr, self.written))
        if missing := [each for each in self._needed(expr) if not domain.implies(each)]:
            raise OutOfScope(f"{expr} has no meaning unless {missing[0]}")
        if isinstance(expr, Summary):
            return self._summary(expr, domain)
        return settled(self._weight(*expr.args) if isinstance(expr, Weight) else self._partition(*expr.args), domain)

    def _summary(self, summary: Summary, domain: Domain) -> Expr:
        def known(part: Any) -> Any:
            inner = {x: self.written(x, domain) for x in part.atoms(Summary, Weight, PartitionChance)}
            if any(x.has(Count) for x in inner.values()):
                raise OutOfScope("a mean within a mean is random")
            return part.xreplace(inner)

        def mean(x: Expr) -> Expr:
            return settled(Means(self.setting, domain, self._blocks).given(x, summary.given), domain)

        x, y = known(summary.operands[0]), known(summary.operands[-1])
        if isinstance(summary, Probability):
            return mean(indicator(x))
        product = mean(x if isinstance(summary, Expectation) else x * y)
        value = product if isinstance(summary, Expectation) else product - mean(x) * mean(y)
        return where_finite(value, product, domain, is_signed=isinstance(summary, Covariance) and x != y)

    def _weight(self, n: Any, k: Any) -> Expr:
        """0 outside 1 <= k <= n, but for V(0, 0) = 1."""
        return ordered(1, k) * ordered(k, n) * self.setting.weight(n, k) + equal(n, 0) * equal(k, 0)

    def _partition(self, letter: Any, blocks: Any, enlarged: Any, extra: Any) -> Expr:
        alpha, size, i = self.setting.alpha, Function(letter.name), index("i")
        value = Mul(*(rising(1 - alpha, x - 1) for x in extra))
        n = sum(extra) + int(enlarged != 0)
        if blocks != 0 and self.sizes:
            n += self.sizes.total
            value *= Product(rising(1 - alpha, size(i) - 1), (i, 1, blocks))
        return self.setting.weight(n, blocks + len(extra)) * value * (size(enlarged) - alpha if enlarged != 0 else 1)

    def _over_sizes(self, expr: Any) -> Any:
        """The sizes of the blocks add up to the size of the sample."""
        if not (isinstance(expr, Sum) and self.sizes):
            return expr
        term, (i, low, high) = outermost(expr)
        outside, inside = term.as_independent(i, as_Add=False)
        slope = inside.expand().coeff(size := self.sizes.function(i))
        if (low, high) != (1, self.sizes.blocks) or (rest := (inside - slope * size).expand()).has(i) or slope.has(i):
            return outside * total(inside, i, low, high)
        return outside * (slope * self.sizes.total + rest * high)

    def in_letters(self, expr: Any) -> Any:
        """An expression in the author's own symbols."""
        indices = {x: Symbol(x.name) for x in expr.atoms(Symbol) if x not in self.letters and type(x) is Symbol}
        return in_symbols(expr, indices | self.letters)


def _guards_of(formula: Any, above: bool = True) -> Iterator[Any]:
    for factor in Mul.make_args(formula):
        # SymPy writes the reciprocal of a chance that may be 0 with a case in which it is infinite.
        if isinstance(factor, Piecewise) and len(factor.args) == 2 and factor.args[1].expr in (zoo, 0)[: 1 + above]:
            yield from sympy.And.make_args(factor.args[0].cond)
            yield from _guards_of(factor.args[0].expr)
        elif factor.is_Pow and factor.exp == -1:  # What is given has a chance.
            yield from _guards_of(factor.base)


def _values_in(summary: Summary) -> set[Symbol]:
    """The symbols that stand for values of counts, or for orders of moments."""
    inside = sympy.Tuple(*summary.args)
    sizes = sympy.Tuple(*inside.atoms(Count, GivenSample)).free_symbols
    starts = sympy.Tuple(*(start.k for start, _ in starts_in(summary.given, S.One))).free_symbols
    return {symbol for symbol in inside.free_symbols - sizes - starts if symbol.is_integer}


def _may_be_negative(x: Symbol, stated: list[Any]) -> bool:
    """Whether the author has set aside the custom that a count starts at 0."""
    own = Domain().given(*(each for each in stated if each.free_symbols == {x}))
    return own.implies(at_least(0, x)) or own.implies(at_least(x, -(10**9)))


def _in_range(count: Count) -> Iterator[Any]:
    least = [0] * len(count.args)
    least[0] = int(isinstance(count, SpeciesOfSize | NewSpeciesOfSize | FirstOfSpecies))
    return (at_least(x, bound) for x, bound in zip(count.args, least, strict=True) if x is not oo)


def _possible(n: Any, k: Any, setting: Setting) -> Iterator[Any]:
    yield from (at_least(k, 1), at_least(n, k))
    if setting.most_species is not oo:
        yield at_least(setting.most_species, k)


def _without_repeats(domain: Domain, added: list[Any]) -> Domain:
    for each in reversed(added):
        rest = Domain(tuple(other for other in domain.conditions if other != each))
        domain = rest if rest.implies(each) else domain
    return domain


def _require_plain(expr: Any, setting: Setting) -> None:
    """Refuse what neither the derivation nor the enumeration would read as the author means it."""
    for outer in expr.atoms(Summary):
        samples = sympy.Tuple(*outer.operands).atoms(GivenSample)
        if not samples <= set(sympy.And.make_args(outer.given)):
            raise OutOfScope("a mean given the sample is random, and its own mean is not derived")
    for big in (big for big in expr.atoms(Sum, Product) if big.has(ModelSymbol)):
        taken = {x.name for x in setting.symbols} | ({_BLOCKS} if big.has(GivenSample) else set())
        if clash := taken & {index.name for index in big.variables}:
            raise OutOfScope(f"the index {min(clash)} is also a letter of the model or of the sample: use another")


def _with_weights_and_sizes(parts: list[Any], setting: Setting) -> list[Any]:
    """V(n, k) is a weight, and beside a sample n_1 is the size of a block."""
    expr, name = parts[0], getattr(setting.unknown, "name", "V")
    weights = {
        call: Weight(*call.args) for call in expr.atoms(AppliedUndef) if (call.name, len(call.args)) == (name, 2)
    }
    letters = {each.args[0].name for each in expr.atoms(PartitionChance) if each.args[1] != 0}
    letters |= {SIZE.name} if expr.has(GivenSample) else set()
    return unified([in_symbols(expr, weights), *parts[1:]], letters)


def _sizes(expr: Any) -> Sizes | None:
    def whole(name: str) -> Symbol:
        return next((x for x in expr.free_symbols if x.name == name), Symbol(name, integer=True))

    found = {Sizes(SIZE, whole(_BLOCKS), each.args[0]) for each in expr.atoms(GivenSample)}
    for letter, blocks, *_ in (each.args for each in expr.atoms(PartitionChance)):
        found |= {Sizes(Function(letter.name), blocks, whole(letter.name))} if blocks != 0 else set()
    if len(found) > 1:
        raise OutOfScope("the statement speaks of the sizes in more than one sample")
    return next(iter(found), None)


def _own_symbols(expr: Any, stated: list[Any], setting: Setting) -> dict[Symbol, Symbol]:
    """One symbol for each name, which is declared whole if it counts."""
    counting = [*expr.atoms(Count, GivenSample, Weight, PartitionChance), setting.most_species]
    for summary in expr.atoms(Summary):
        # In K_n <= x - 1 the x counts, but in K_n <= x n it is a share.
        sides = (each.args for each in summary.atoms(sympy.Rel) if _is_count(each.lhs) or _is_count(each.rhs))
        terms = (pair for x, y in sides for pair in (x - y).expand().as_coefficients_dict().items())
        counting += [term for term, c in terms if term.is_Symbol and c.is_Integer]
    counting += [limit for big in expr.atoms(Sum, Product) for limit in big.limits if not limit.has(sympy.floor)]
    names = {
        x.name for x in sympy.Tuple(*counting).free_symbols - (setting.symbols - setting.most_species.free_symbols)
    }
    names |= {_BLOCKS} if expr.has(GivenSample) else set()
    names |= {each.args[0].name for each in expr.atoms(PartitionChance) if each.args[1] != 0}
    names |= set(Claim(sympy.Tuple(*expr.args) if expr.is_Relational else expr, S.Zero, stated).integers)
    names -= {x.name for x in setting.symbols - setting.most_species.free_symbols if not x.is_integer}
    symbols = sympy.Tuple(expr, *stated, *setting.symbols).atoms(Symbol)
    rule = {}
    chosen: dict[str, Symbol] = {}
    for symbol in sorted(symbols, key=lambda x: (-len(x.assumptions0), x.name)):
        is_whole = symbol.name in names and symbol.is_integer is None and type(symbol) is Symbol
        ours = Symbol(symbol.name, **symbol.assumptions0, integer=True) if is_whole else symbol
        rule[symbol] = chosen.setdefault(symbol.name, ours) if type(symbol) is Symbol else symbol
    return rule


def _is_count(x: Any) -> bool:
    terms = x.expand().as_coefficients_dict()
    return x.has(Count) and all(c.is_Integer and (isinstance(term, Count) or term == 1) for term, c in terms.items())
