"""A formula as a record: what is printed, where it holds, and the identities from which it follows."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from sympy import Expr

from ..text.displays import Display
from .documents import Passage

Sides = tuple[Expr, ...]
"""The expressions that a display sets equal, from left to right."""

Domain = tuple[Any, ...]
"""What `prove` takes as ``assuming``."""


@dataclass(frozen=True)
class Link:
    """One identity of an argument, on the record's domain unless it has its own.

    If it is an ``instance`` of the record's statement, a counterexample to it refutes the record. Any other link that
    fails only leaves the record undecided.
    """

    why: str
    lhs: Expr
    rhs: Any
    domain: Domain | None = None
    instance: bool = False


Argument = Callable[..., Iterable[Link]]
"""From the sides of a formula, the links that prove it. It builds them from whatever sides it is given."""


def chain(*sides: Expr) -> Iterable[Link]:
    """The argument for an identity: each side equals the next."""
    for place, (left, right) in enumerate(pairwise(sides), 1):
        why = "The two sides are equal." if len(sides) == 2 else f"Side {place} equals side {place + 1}."
        yield Link(why, left, right, instance=True)


@dataclass(frozen=True)
class Record:
    """One displayed formula.

    It holds only if the claims in ``also`` are proved, and the records that it ``follows_from`` hold. ``expected`` is
    the status on record: no verdict comes from it, except that a ``definition`` whose links are proved is called one.
    Only the records of the models have an ``argument``, with the ``scheme`` that joins its links, the LaTeX of the
    ``quantity`` that they give, and a ``witness``: an instance that is only searched for a counterexample.
    A file's record has its `display`, and the `corrected` one, if it says more than that the sides are equal.
    A document's has its `passage`. One that could not be read has no sides, and the reason in `unread`.
    """

    id: str
    title: str
    printed: Sides
    domain: Domain = ()
    argument: Argument = chain
    quantity: str = ""
    scheme: str = ""
    follows_from: tuple[str, ...] = ()
    reading: str = ""
    expected: str = "proved"
    fault: str = ""
    correction: Sides = ()
    witness: Callable[..., Link] | None = None
    display: Display | None = None
    corrected: Display | None = None
    model: str | None = None
    passage: Passage | None = field(default=None, hash=False)
    unread: str = ""
    also: tuple[tuple[Any, Domain], ...] = ()

    def joined(self, sides: Iterable[str], spelled: Mapping[str, str]) -> str:
        """The texts of the sides, with the signs between them. A sign that is not `spelled` otherwise is plain."""
        if self.display is None:
            return " = ".join(sides)
        signs = [sign for each in self.display.chains for sign in (",", *each.signs)]
        pairs = zip(signs, sides, strict=True)
        return "".join(f"{' ' * (sign != ',')}{spelled.get(sign, sign)} {side}" for sign, side in pairs).removeprefix(
            ", "
        )


@dataclass(frozen=True)
class Declarations:
    """What the caller says of a whole file: a model, definitions, and conditions."""

    model: str = ""
    define: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
