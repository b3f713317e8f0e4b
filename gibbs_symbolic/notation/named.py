"""The SymPy function of a row of the table of sequences."""

from functools import cache
from inspect import Parameter, Signature
from pkgutil import resolve_name
from typing import Any

import sympy
from flint import arb
from gmpy2 import mpq

from .. import arithmetic
from ..arithmetic import to_ball, to_mpq, to_sympy
from ..errors import GibbsError
from ..terms.sequences import SEQUENCES, Sequence
from .base import Notation


class NamedSequence(Notation):
    """A subclass takes its arguments, values and LaTeX from the row that has its name."""

    row: Sequence
    multiplies_out = False
    described_as = ""  # in messages, if not by its name

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for row in SEQUENCES:
            if row.name == cls.__name__:
                defaults = dict.fromkeys(row.indices) | dict(row.parameters)
                cls.row, cls.defaults = row, tuple(defaults.values())
                cls.call_shape = Signature([_parameter(*each) for each in defaults.items()])

    def __new__(cls, *args: Any, digits: int | None = None, evaluate: bool | None = None, **named: Any) -> Any:
        call = cls.call_shape.bind(*args, **named)
        call.apply_defaults()
        return cls.build(call.arguments, digits, evaluate)

    @classmethod
    def exact_at(cls, *args: Any) -> mpq:
        """The row's exact value, at ``int`` indices and ``mpq`` or ``int`` parameters."""
        return to_mpq(_routine(cls.row.exact)(*args))

    @classmethod
    def enclosure_at(cls, *args: Any) -> arb:
        """The row's enclosure, at the same arguments as `exact_at`."""
        return _routine(cls.row.enclosure)(*args) if cls.row.enclosure else to_ball(cls.exact_at(*args))

    @classmethod
    def has_known_indices(cls, args: tuple[sympy.Expr, ...]) -> bool:
        """Whether the indices are integers. Any other number there is an error."""
        for name, index in zip(cls.row.indices, args, strict=False):
            if index.is_number and not (index.is_Integer or (index.is_Float and (index % 1).is_zero)):
                raise GibbsError(f"{name} must be an integer in {cls.described_as or cls.__name__}, not {index}")
        return all(index.is_Integer for index in args[: len(cls.row.indices)])

    @classmethod
    def _rationals(cls, args: tuple[sympy.Expr, ...]) -> list[Any]:
        count = len(cls.row.indices)
        return [*map(int, args[:count]), *map(to_mpq, args[count:])]

    @classmethod
    def expanded(cls, *args: sympy.Expr) -> sympy.Expr | None:
        is_rational = cls.has_known_indices(args) and all(arg.is_Rational for arg in args)
        return to_sympy(cls.exact_at(*cls._rationals(args))) if is_rational else None

    @classmethod
    def enclose(cls, *args: sympy.Expr) -> arb:
        return cls.enclosure_at(*cls._rationals(args)) if cls.has_known_indices(args) else super().enclose(*args)

    @property
    def counts(self) -> tuple[sympy.Expr, ...]:
        return self.args[: len(self.row.indices)]

    def written(self, printer: Any) -> str:
        return self.row.latex(printer._print, *self.args)


def _parameter(name: str, default: int | None) -> Parameter:
    return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=Parameter.empty if default is None else default)


@cache
def _routine(name: str) -> Any:
    return resolve_name(f"{arithmetic.__name__}.{name}")
