"""The kinds of expression that the prover holds. Each is an immutable node whose leaves are polynomials.

A node's `head` is its name in a certificate. It also keeps nodes of two kinds from comparing equal.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, dataclass_transform

from .polynomials import Poly

if TYPE_CHECKING:
    # mypy compares named tuples field by field, which takes minutes on a union that holds itself. It compares classes
    # by name, so it is shown each node as a frozen class with the same fields, and `_replace` where that is used.
    @dataclass_transform(frozen_default=True)
    class Node(tuple[object, ...]): ...

else:
    Node = NamedTuple


class Add(Node):
    terms: tuple[Expr, ...]
    head: str = "+"


class Mul(Node):
    factors: tuple[Expr, ...]
    head: str = "*"


class Power(Node):
    base: Expr
    exponent: Poly
    head: str = "^"


class If(Node):
    """`yes` where the form is at least 0, and `no` elsewhere."""

    form: Poly
    yes: Expr
    no: Expr
    head: str = "if"


class ByRemainder(Node):
    """``values[x % len(values)]``. It stands in closed forms, and never in a certificate."""

    x: Poly
    values: tuple[Expr, ...]
    head: str = "remainder"


class Sum(Node):
    """`bound` is the variable of the index, and `high` is `None` for a series."""

    bound: int
    low: Poly
    high: Poly | None
    body: Expr
    head: str = "sum"

    @property
    def ends(self) -> list[Poly]:
        return [self.low] if self.high is None else [self.low, self.high]

    @property
    def length(self) -> int | None:
        """The number of terms, if that is a fixed number."""
        count = None if self.high is None or not self.low.is_integer else (self.high - self.low + 1).whole
        return None if count is None or count < 0 else count

    if TYPE_CHECKING:

        def _replace(self, *, low: Poly = ..., high: Poly | None = ..., body: Expr = ...) -> Sum: ...


class Limit(Node):
    """The limit as the bound variable runs to infinity through the integers, or through the reals if `real`.

    With `bounded` it says that the body is O(1): it is 0 if that is so, and has no value otherwise.
    """

    bound: int
    body: Expr
    real: bool = False
    bounded: bool = False
    head: str = "limit"


class Integral(Node):
    """It binds a real `variable`. A limit that is `None` is infinite: -oo below, and oo above."""

    variable: int
    low: Poly | None
    high: Poly | None
    body: Expr
    head: str = "integral"

    if TYPE_CHECKING:

        def _replace(
            self, *, variable: int = ..., low: Poly | None = ..., high: Poly | None = ..., body: Expr = ...
        ) -> Integral: ...


class Derivative(Node):
    """By the real parameter x, which stays free."""

    x: Poly
    order: Poly
    body: Expr
    head: str = "derivative"

    if TYPE_CHECKING:

        def _replace(self, *, body: Expr) -> Derivative: ...


class Gamma(Node):
    x: Poly
    head: str = "gamma"


class NestedGamma(Node):
    """The gamma function of an expression that is not a polynomial. It stands only under a limit."""

    x: Expr
    head: str = "gamma"


class Rising(Node):
    x: Poly
    n: Poly
    step: Poly
    head: str = "rising"


class Falling(Node):
    x: Poly
    n: Poly
    step: Poly
    head: str = "falling"


class Binomial(Node):
    x: Poly
    n: Poly
    head: str = "binomial"


class Harmonic(Node):
    x: Poly
    order: Poly
    head: str = "harmonic"


class Log(Node):
    x: Poly
    head: str = "log"


class NestedLog(Node):
    """The logarithm of an expression that is not a polynomial."""

    x: Expr
    head: str = "log"


class Exp(Node):
    """The exponential of an expression that is not a polynomial. That of a polynomial is a `Power` of e."""

    x: Expr
    head: str = "exp"


class Entry(Node):
    """An entry of the sequence that `head` names in the table of `sequences`. Its indices come first."""

    arguments: tuple[Poly, ...]
    head: str

    if TYPE_CHECKING:

        def _replace(self, *, arguments: tuple[Poly, ...]) -> Entry: ...


class Call(Node):
    """A value of an unknown function."""

    name: str
    arguments: tuple[Poly, ...]
    head: str = "call"

    if TYPE_CHECKING:

        def _replace(self, *, arguments: tuple[Poly, ...]) -> Call: ...


Function = Gamma | NestedGamma | Rising | Falling | Binomial | Harmonic | Log | NestedLog | Exp | Entry | Call
Binder = Sum | Limit
Expr = Poly | Add | Mul | Power | If | ByRemainder | Binder | Integral | Derivative | Function
