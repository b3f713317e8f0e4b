"""A law that is given by listing its values."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sympy import Eq, Expr, Piecewise, S, Symbol, oo

from ...arithmetic import to_sympy
from ...notation import falling
from ...quantiles import joined
from ..calculation import Numbers
from ..formulas import symbols
from ..formulas.sizes import plain
from .law import Law, Runs, constant

_ATOM = Symbol("p") * falling(symbols.j, symbols.r)


@dataclass(frozen=True, repr=False)
class AtomicLaw(Law):
    """A law on a few values, given as rising (value, exact probability) pairs. A value may be ``oo``."""

    atoms: tuple[tuple[Any, Expr], ...]

    @classmethod
    def of(cls, name: str, atoms: list[tuple[Any, Expr]]) -> "AtomicLaw":
        return cls(name, plain(atoms[0][0]), plain(atoms[-1][0]), tuple((plain(x), p) for x, p in atoms))

    @classmethod
    def point(cls, name: str, x: Any) -> "AtomicLaw":
        return cls.of(name, [(x, S.One)])

    def __repr__(self) -> str:
        return f"<law of {self.name}: infinite with probability 1>" if self.low is oo else super().__repr__()

    def pmf(self, x: Any, digits: int | None = None) -> Expr:
        if oo in (x, self.low):
            return constant(int(x == self.low), digits)
        return super().pmf(x, digits)

    def items(self, digits: int | None = None, *, low: Any = None, high: Any = None) -> Iterator[tuple[Any, Expr]]:
        first, last = (self.low, self.high) if low is None and high is None else self._range(low, high)
        return ((x, self.pmf(x, digits)) for x, _ in self.atoms if x in (first, last) or first < x < last)

    def _require_room(self, digits: int | None, low: Any, high: Any) -> None:
        """Refuse no table, since the atoms are held already."""

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        return self._where(numbers, lambda value: Eq(value, x))

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        return self._where(numbers, lambda value: to_sympy(value) <= x)

    def _where(self, numbers: Numbers, holds: Any) -> Any:
        return numbers.total(numbers.number(Piecewise((p, holds(value)), (0, True))) for value, p in self.atoms)

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        chances = dict(self.atoms)
        return (numbers.number(chances.get(x, 0)) for x in range(low, high + 1))

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        if self.low is oo:
            return numbers.number(1)  # Only order 0 is finite.
        return numbers.total(numbers.value(_ATOM, {"p": p, "j": value, "r": r}) for value, p in self.atoms)

    def _has_moment(self, r: Any) -> Any:
        return Eq(r, 0) if self.low is oo else S.true

    def _quantiles(self, levels: list[Expr]) -> list[Any]:
        return [self.atoms[place][0] for place in Law._quantiles(self._places(), levels)]

    def _highest_density(self, level: Expr) -> Runs:
        runs = Law._highest_density(self._places(), level)
        return tuple(joined((x, x) for first, last in runs for x, _ in self.atoms[first : last + 1]))

    def _places(self) -> "AtomicLaw":
        """The law of the value's place among the atoms, which may lie far apart."""
        return AtomicLaw.of(self.name, list(enumerate(p for _, p in self.atoms)))
