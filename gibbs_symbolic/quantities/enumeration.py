"""A statement about a model, tried on every partition of a few individuals. It shares nothing with the derivation."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, islice, pairwise, product
from typing import Any

import sympy
from sympy import Add, Expr, Mul, Product, Rational, S, Sum, oo
from sympy.core.function import AppliedUndef

from ..errors import Divergent, GibbsError, OutOfScope, Undefined
from ..evaluation import evaluate
from ..models.formulas import symbols
from ..models.formulas.derivation import fisher_weight
from ..notation import random_counts as counts
from ..notation import rising
from ..proving.statements.domains import outermost
from ..proving.statements.hypotheses import fixed_parameters
from ..terms.deadline import OutOfTime, tick
from ..text.algebra import add, multiply, rebuilt, replaced
from .meaning import Meaning
from .means import time_of
from .setting import Setting

# There are 877 partitions of so many individuals. No whole symbol is tried at a larger value.
MOST_INDIVIDUALS = 7
MOST_POINTS, MOST_TRIED, MOST_DRAWS = 60, 5000, 400
DIGITS = 30

Path = tuple[int, ...]  # the species of each individual, numbered from 0 in order of appearance
Point = dict[Any, Any]


@dataclass
class Trial:
    """The points at which the statement holds, and the first at which it does not, with the values of its sides.

    Where a side has no value, the point is ``undefined`` instead, and comes with the reason.
    """

    agreed: list[Point] = field(default_factory=list)
    failed: tuple[Point, Expr, Expr] | None = None
    undefined: tuple[Point, str] | None = None


def enumerated(meaning: Meaning) -> Trial:
    """Try the statement at small sizes, with two choices of the parameters, for as long as there is time."""
    trial = Trial()
    parts = sympy.Tuple(meaning.expr, *meaning.domain.conditions)
    known = {meaning.sizes.function} if meaning.sizes else set()
    if any(call.func not in known for call in parts.atoms(AppliedUndef)):
        return trial
    free = sorted(meaning.symbols, key=str)
    with suppress(OutOfTime):
        for place, point in enumerate(islice(_whole_points(meaning, [x for x in free if x.is_integer]), MOST_POINTS)):
            for values in _parameter_points(meaning, [x for x in free if not x.is_integer], point, place):
                with suppress(GibbsError):
                    _try(meaning, point | values, trial)
                if trial.failed or trial.undefined:
                    return trial
    return trial


def _try(meaning: Meaning, point: Point, trial: Trial) -> None:
    values = {x: value for x, value in point.items() if x.is_Symbol}
    sizes = tuple(int(size) for x, size in point.items() if not x.is_Symbol)
    setting = meaning.setting.xreplace(values)
    shown = {str(x): value for x, value in point.items()}
    if setting.unknown:
        weights = _some_weights(setting.alpha)
        shown[setting.unknown.name] = sympy.Lambda((symbols.n, symbols.k), weights)
        setting = setting.with_weights(weights)
    urn = _Urn(setting, sizes)
    sides, undefined = [], []
    for name, side in zip(("left", "right"), meaning.expr.args, strict=True):
        try:
            sides.append(evaluate(urn.written(side, values)))
        except Divergent:  # The other side may say that it is infinite.
            return
        except Undefined as error:  # It counts only if what the other side is given has a chance.
            undefined.append(f"by enumerating the partitions, the {name} side is undefined ({error})")
    if undefined:
        trial.undefined = shown, undefined[0]
        return
    left, right = sides
    if not (left.is_Rational and right.is_Rational):
        left, right = (Rational(evaluate(side, digits=DIGITS + 2)) for side in (left, right))
        right = left if abs(left - right) * 10**DIGITS <= abs(left) + abs(right) else right
    if meaning.expr.func(left, right):
        trial.agreed.append(shown)
    else:
        trial.failed = shown, left, right


def _some_weights(alpha: Expr) -> Expr:
    """The weights of a Gibbs model of this type that is in no named family: an even mixture of two."""
    if alpha < 0:
        return Add(*(fisher_weight(alpha).xreplace({symbols.xi: S(species)}) for species in (3, 17))) / 2
    return (
        Add(*(rising(theta + alpha, symbols.k - 1, alpha) / rising(theta + 1, symbols.n - 1) for theta in (1, 4))) / 2
    )


def _holds(meaning: Meaning, point: Point) -> bool:
    """Whether the point meets the conditions in its symbols. One on the size of a block is on every block."""
    sizes = [size for x, size in point.items() if not x.is_Symbol]
    for each in meaning.domain.conditions:
        each = each.xreplace(point)
        for size in sizes if each.has(AppliedUndef) else [None]:
            at_size = each.xreplace(dict.fromkeys(each.atoms(AppliedUndef), size))
            if not at_size.free_symbols and at_size.doit() is not sympy.true:
                return False
    return all(getattr(x, f"is_{kind}") == holds for s, x in point.items() for kind, holds in s.assumptions0.items())


def _whole_points(meaning: Meaning, whole: list[Any]) -> Iterator[Point]:
    """The admissible values of the whole symbols, small ones first, each with the sizes of a sample if there is one."""
    shells = (
        values
        for top in range(MOST_INDIVIDUALS + 1)
        for values in product(range(top + 1), repeat=len(whole))
        if max(values, default=0) == top
    )
    for values in islice(shells, MOST_TRIED):
        tick()
        point = dict(zip(whole, map(S, values), strict=True))
        if not _holds(meaning, point):
            continue
        if meaning.sizes is None:
            yield point
            continue
        n, k = (int(x.xreplace(point)) for x in (meaning.sizes.total, meaning.sizes.blocks))
        for cuts in combinations(range(1, n), k - 1):
            sizes = {meaning.sizes.function(i): S(b - a) for i, (a, b) in enumerate(pairwise((0, *cuts, n)), 1)}
            yield from [point | sizes] * _holds(meaning, point | sizes)


def _parameter_points(meaning: Meaning, real: list[Any], point: Point, seed: int) -> Iterator[Point]:
    """Admissible fractions for the other symbols. Their denominators differ, which keeps them off isolated poles."""
    draw = random.Random(seed)
    conditions = [each for each in meaning.domain.conditions if not each.has(AppliedUndef)]
    fixed = fixed_parameters(conditions, [str(x) for x in point])
    for attempt in range(MOST_DRAWS if real else 1):
        reach = 1 + attempt // 20
        values = {}
        for x, prime in zip(real, sympy.primerange(11, 1000), strict=False):
            values[x] = draw.randrange(-reach, reach) + Rational(draw.randrange(1, prime), prime)
        values |= {x: fixed[x.name].xreplace(point | values) for x in real if x.name in fixed}
        if _holds(meaning, point | values):
            yield values
            return


class _Urn:
    """The law of the first few individuals, with numbers for all the parameters."""

    def __init__(self, setting: Setting, sizes: tuple[int, ...]) -> None:
        self.setting, self.sizes = setting, sizes
        self.sample = tuple(species for species, size in enumerate(sizes) for _ in range(size))
        self.chance = cache(self._chance)

    def _chance(self, sizes: tuple[int, ...]) -> Expr:
        blocks = Mul(*(rising(1 - self.setting.alpha, size - 1) for size in sizes))
        return blocks * self._weight(S(sum(sizes)), S(len(sizes)))

    def _weight(self, n: Any, k: Any) -> Expr:
        if not 1 <= k <= n and n != 0:
            raise OutOfScope("a weight is asked for more species than individuals, or for none")
        return evaluate(self.setting.weight(n, k)) if n != 0 else S(int(k == 0))

    def written(self, expr: Any, values: Point) -> Any:
        """The expression at these values, with numbers for its probabilities, moments and sizes. Nothing cancels."""
        tick()
        if not expr.has(counts.ModelSymbol, AppliedUndef):
            return replaced(expr, values)
        if isinstance(expr, counts.Count):
            return expr.xreplace({x: value for x, value in values.items() if x in expr.free_symbols})
        if isinstance(expr, Sum | Product):
            term, (index, *ends) = outermost(expr)
            low, high = (self.written(end, values).doit() for end in ends)
            if not (low.is_Integer and high.is_Integer and -1 <= high - low <= MOST_POINTS):
                raise OutOfScope("a sum is too long, or has a random number of terms")
            terms = (self.written(term, values | {index: S(i)}) for i in range(low, high + 1))
            return add(*terms) if isinstance(expr, Sum) else multiply(*terms)
        if isinstance(expr, sympy.Piecewise) and not any(case.cond.has(counts.Count) for case in expr.args):
            taken = (value for value, condition in expr.args if _is_true(self.written(condition, values)))
            return self.written(next(taken, S.NaN), values)
        if isinstance(expr, sympy.Limit | sympy.Integral | sympy.Derivative):
            raise OutOfScope("only finitely many sizes can be enumerated")
        parts = [self.written(part, values) for part in expr.args]
        if isinstance(expr, AppliedUndef | counts.Weight | counts.PartitionChance):
            parts = [part.doit() for part in parts]
        if isinstance(expr, AppliedUndef):
            if parts[0] not in range(1, len(self.sizes) + 1):
                raise OutOfScope(f"there is no block {parts[0]}")
            return S(self.sizes[parts[0] - 1])
        if isinstance(expr, counts.Weight):
            return self._weight(*parts)
        if isinstance(expr, counts.PartitionChance):
            _, blocks, enlarged, extra = parts
            sizes = [size + (i == enlarged) for i, size in enumerate(self.sizes[:blocks], 1)]
            return self.chance((*sizes, *map(int, extra)))
        return self._summary(expr.func(*parts)) if isinstance(expr, counts.Summary) else rebuilt(expr, parts)

    def _summary(self, summary: counts.Summary) -> Expr:
        names = list(summary.atoms(counts.Count))
        start = self.sample if summary.has(counts.GivenSample) else ()
        size = max([len(start), *map(time_of, names)])
        if size is oo or size > MOST_INDIVIDUALS or any(x < 0 for count in names for x in count.args):
            raise OutOfScope("the sample is too large to enumerate")
        shapes: dict[tuple[int, ...], Counter[tuple[int, ...]]] = defaultdict(Counter)
        readers = [(type(count), [*map(int, count.args)]) for count in names]
        for path in _paths(start, int(size)):
            shapes[tuple(_count(path, kind, *args) for kind, args in readers)][
                tuple(sorted(Counter(path).values()))
            ] += 1
        law = []
        for values, shape in shapes.items():
            tick()
            at = dict(zip(names, map(S, values), strict=True))
            if _is_true(replaced(summary.given, at)):
                chance = Add(*(times * self.chance(sizes) for sizes, times in shape.items()))
                law += [(chance, *(_number(replaced(x, at)) for x in summary.operands))] if chance != 0 else []
        if not law:
            raise OutOfScope("what is given has no chance")

        def mean(*places: int) -> Expr:
            return Add(*(row[0] * Mul(*(row[place] for place in places)) for row in law)) / Add(
                *(row[0] for row in law)
            )

        is_spread = isinstance(summary, counts.Variance | counts.Covariance)
        return mean(1, -1) - mean(1) * mean(-1) if is_spread else mean(1)


def _number(x: Any) -> Expr:
    return evaluate(x) if isinstance(x, Expr) else S(int(_is_true(x)))


def _is_true(event: Any) -> bool:
    """Whether an event between numbers holds. The sample that is given is where every path starts."""
    if event.is_Relational:
        return bool(event.func(*map(evaluate, event.args)))
    if isinstance(event, sympy.And | sympy.Or | sympy.Not):
        return bool(event.func(*map(_is_true, event.args)))
    return isinstance(event, counts.GivenSample) or bool(event)


@cache  # There are about a thousand paths in all.
def _paths(start: Path, size: int) -> list[Path]:
    if len(start) >= size:
        return [start]
    return [path for species in range(len(set(start)) + 1) for path in _paths((*start, species), size)]


def _count(path: Path, kind: type[counts.Count], *args: int) -> int:
    """The value of a count, by its definition."""
    n = args[-1]
    seen = Counter(path[:n])
    later = Counter(path[n : n + args[-2]] if kind.looks_ahead else ())
    new = [times for species, times in later.items() if species not in seen]
    again = [later[species] for species in seen]
    match kind:
        case counts.Species:
            return len(seen)
        case counts.SpeciesOfSize:
            return list(seen.values()).count(args[0])
        case counts.NewSpecies:
            return len(new)
        case counts.NewSpeciesOfSize:
            return new.count(args[0])
        case counts.NewIndividuals:
            return sum(new)
        case counts.SeenAgain:
            return len(again) - again.count(0)
        case counts.SeenAgainTimes:
            return again.count(args[0])
    return len(seen) - len(set(path[: n - 1]))
