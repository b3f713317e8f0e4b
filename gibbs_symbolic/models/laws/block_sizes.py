"""Block sizes: reading them, their factor in a partition's chance, and their law in random order."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from math import prod
from typing import Any

from sympy import Expr, Sum, factorial

from ...arithmetic import whole
from ...errors import GibbsError
from ...notation import rising
from ...samples import as_sample
from ..calculation import Numbers, calculate
from ..formulas.derivation import Derivation
from ..formulas.family import Quantity
from ..formulas.sizes import is_positive, plain
from ..formulas.symbols import alpha, k, n, r, s
from ..state import State
from .law import constant
from .subsets import Histogram

_BLOCK = rising(1 - alpha, s - 1)
_LABELS = 1 / factorial(s)


def in_order(sizes: Any) -> Any:
    """Counts as a tuple, in the caller's order. A `Sample` stays, as does anything for `as_sample` to refuse."""
    if isinstance(sizes, Mapping):
        if sizes and all(map(_may_be_times_seen, sizes)):
            raise GibbsError(
                "a mapping whose keys are all positive whole numbers is ambiguous: write gs.Sample(mapping) if it maps "
                "times seen to numbers of species, or list(mapping.values()) if it maps species to their counts"
            )
        return tuple(sizes.values())
    if isinstance(sizes, str | bytes | Set) or not isinstance(sizes, Iterable) or getattr(sizes, "ndim", 1) != 1:
        return sizes
    return tuple(sizes.tolist() if hasattr(sizes, "tolist") else sizes)


def _may_be_times_seen(key: Any) -> bool:
    """Whether `Sample` would take this key for one of a histogram."""
    try:
        return isinstance(whole(key, "key", least=1), int)
    except GibbsError:
        return False


def histogram_of(sizes: Any) -> Histogram:
    """The (size, number of blocks) pairs of a sample, or of sizes that may be symbols. Zeros are left out."""
    sizes = in_order(sizes)
    if isinstance(sizes, tuple) and any(issubclass(kind, Expr) for kind in set(map(type, sizes))):
        tally = Counter(whole(size, "each count in sizes") for size in sizes)
        if not all(isinstance(size, int) for size in tally):
            return tuple(pair for pair in tally.items() if pair[0] != 0)
    return as_sample(sizes).histogram


def counts(values: Any, name: str, least: int) -> list[Any]:
    """A list of counts that may be empty, and may hold symbols."""
    values = in_order(values)
    if not isinstance(values, tuple):
        raise GibbsError(f"{name} must be a list of whole numbers, not {values!r}")
    return [whole(value, f"each count in {name}", least) for value in values]


def totals(histogram: Histogram) -> tuple[Any, int]:
    """The numbers of individuals and of blocks."""
    return plain(sum(size * count for size, count in histogram)), sum(count for _, count in histogram)


def with_blocks(
    state: State, quantity: Quantity, blocks: Iterable[tuple[Any, int]], numbers: Numbers, each: Expr = _BLOCK
) -> Any:
    """The quantity times the product of (1 - alpha)_(size - 1) over the blocks, given as (size, count) pairs."""
    factors = (numbers.value(each, {"alpha": state.alpha, "s": size}) ** count for size, count in blocks)
    return state.value(quantity, numbers) * prod(factors, start=numbers.number(1))


@dataclass(frozen=True, repr=False)
class BlockSizes:
    """The sizes N_1, N_2, ... of the blocks of n individuals, put in random order. If ``k`` is set, given K_n = k."""

    model_label: str
    state: State
    n: Any
    k: Any

    def __repr__(self) -> str:
        given = "" if self.k is None else f" in {self.k} blocks"
        return f"<law of the block sizes of {self.n} individuals{given} under {self.model_label}>"

    def pmf(self, sizes: Any, digits: int | None = None) -> Expr:
        """The chance that there are exactly these blocks, in this order."""
        sizes = counts(sizes, "sizes", 0)
        if _differ(sum(sizes), self.n) or (self.k is not None and _differ(len(sizes), self.k)):
            return constant(0, digits)
        return self._chance(sizes, len(sizes), _with_count if self.k is None else Derivation.other_blocks, digits)

    def marginal(self, sizes: Any, digits: int | None = None) -> Expr:
        """The chance that the first blocks exist and have these sizes."""
        sizes = counts(sizes, "sizes", 0)
        if is_positive(sum(sizes) - self.n) or (self.k is not None and is_positive(len(sizes) - self.k)):
            return constant(0, digits)
        if not sizes:
            return constant(1, digits)
        return self._chance(sizes, self.k, _any_count if self.k is None else Derivation.other_blocks, digits)

    def _chance(self, sizes: list[Any], k: Any, quantity: Quantity, digits: int | None) -> Expr:
        if 0 in sizes:
            return constant(0, digits)
        state = self.state.at(n=self.n, k=k or 0, r=len(sizes), s=plain(sum(sizes)))
        blocks = Counter(sizes).items()
        return calculate(lambda numbers: with_blocks(state, quantity, blocks, numbers, _BLOCK * _LABELS), digits)


def _with_count(model: Derivation) -> Expr:
    return model.other_blocks() * model.species()


def _any_count(model: Derivation) -> Expr:
    return Sum(_with_count(model), (k, r, n - s + r))


def _differ(x: Any, y: Any) -> bool:
    return is_positive(x - y) or is_positive(y - x)
