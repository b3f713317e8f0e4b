r"""Notation that a document never defines, such as \mu_n(\theta). As a name, it lets the rest be read."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..chains import named_quantity
from ..scanning.pieces import Piece, Pieces, deferred
from .analysis import Found


class Shape(NamedTuple):
    """What the uses of one notation have in common."""

    letter: str
    has_subscript: bool
    has_superscript: bool
    is_called: bool


def _shape(pieces: Sequence[Piece], place: int) -> Shape | None:
    head, *after = pieces[place : place + 2]
    if head.type not in ("NAME", "UNREAD", "FUNCTION", "SUMMARY") and not (head.value == "pi" and after):
        return None
    brackets = ("(", "[", r"\{") if head.value in ("E", "P", "V") or not head.is_a("NAME") else ("(",)
    is_called = bool(after) and after[0].is_a("OPEN", *brackets) and not after[0].below
    return Shape(head.value, bool(head.below), bool(head.above), is_called)


def shape_at(pieces: Sequence[Piece], position: int) -> Shape | None:
    """That of the innermost letter which covers this position of the text, with its scripts and its arguments."""
    for place, piece in enumerate(pieces):
        if piece.start <= position < piece.end:
            inner = shape_at(piece.inside, position) or shape_at([script for _, script in piece.scripts], position)
            before = _shape(pieces, place - 1) if place and piece.is_a("OPEN") else None
            return inner or _shape(pieces, place) or (before if before and before.is_called else None)
    return None


def as_name(shapes: Collection[Shape], pieces: Pieces, place: int) -> Found:
    if (shape := _shape(pieces, place)) is None or shape not in shapes:
        return None
    whole = [pieces[place], pieces[place + 1].base] if shape.is_called else [pieces[place]]
    name = deferred(whole, lambda reader: named_quantity(reader.spelling(whole)))
    return [name._replace(scripts=pieces[place + 1].scripts if shape.is_called else ())], place + len(whole)
