"""Tokens as pieces: a letter or a bracket, with its subscript and superscript.

A spelling that the grammar does not have, such as an integral or an author's own notation, is found among the pieces
and replaced there.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from .tokens import CLOSERS, MAX_DEPTH, OPENERS, Token, too_deep

_MARKS = {"SUB": "below", "SUP": "above", "POWER": "above"}


class Piece(NamedTuple):
    """`head` is the token itself, or the opening bracket. Each script is its mark, and the piece after that."""

    head: Token
    inside: tuple["Piece", ...] = ()
    close: Token | None = None
    scripts: tuple[tuple[Token, "Piece"], ...] = ()

    @property
    def type(self) -> str:
        return self.head.type

    @property
    def value(self) -> str:
        return self.head.value

    @property
    def start(self) -> int:
        return self.head.start

    @property
    def end(self) -> int:
        return self.scripts[-1][1].end if self.scripts else (self.close or self.head).end

    @property
    def base(self) -> "Piece":
        return self._replace(scripts=())

    @property
    def below(self) -> "Pieces":
        return next((visible([script]) for mark, script in self.scripts if mark.type == "SUB"), [])

    @property
    def above(self) -> "Pieces":
        return next((visible([script]) for mark, script in self.scripts if mark.type != "SUB"), [])

    @property
    def power(self) -> tuple[tuple[Token, "Piece"], ...]:
        """The superscript alone, to be put on another piece."""
        return tuple(each for each in self.scripts if each[0].type != "SUB")

    def is_a(self, terminal: str, *values: str) -> bool:
        return self.type == terminal and (not values or self.value in values)


Pieces = list[Piece]


class Deferred(str):
    """The value of a token that stands for a whole spelling. `read` takes the reader, and gives the expression."""

    read: Callable[[Any], Any]


def deferred(pieces: Sequence[Piece], read: Callable[[Any], Any]) -> Piece:
    value = Deferred(f"#{pieces[0].start}")
    value.read = read
    return Piece(Token("DEFERRED", value, pieces[0].start, pieces[-1].end))


def nested(tokens: Iterable[Token]) -> Pieces:
    """The pieces of these tokens. Whether the brackets match is checked later, since a range may be (0, 1]."""
    levels: list[Pieces] = [[]]
    for token in tokens:
        if token.type in CLOSERS and len(levels) > 1:
            inside = tuple(_with_scripts(levels.pop()))
            levels[-1][-1] = levels[-1][-1]._replace(inside=inside, close=token)
            continue
        levels[-1].append(Piece(token))
        if token.type in OPENERS:
            levels.append([])
            if len(levels) > MAX_DEPTH:
                raise too_deep(token.start)
    return _with_scripts(piece for level in levels for piece in level)


def _with_scripts(pieces: Iterable[Piece]) -> Pieces:
    found: Pieces = []
    for piece in pieces:
        has_base = len(found) > 1 and found[-1].type in _MARKS and piece.type not in _MARKS
        if has_base and all(_MARKS[mark.type] != _MARKS[found[-1].type] for mark, _ in found[-2].scripts):
            mark = found.pop().head
            found[-1] = _scripted(found[-1], mark, piece)
        else:
            found.append(piece)
    return found


def _scripted(base: Piece, mark: Token, script: Piece) -> Piece:
    """In plain text, the subscript of z^K_n is that of the K."""
    *first, (sign, exponent) = base.scripts or [(mark, script)]
    if sign.type == "POWER" and mark.type == "SUB" and exponent.is_a("NAME") and not exponent.scripts:
        return base._replace(scripts=(*first, (sign, _scripted(exponent, mark, script))))
    return base._replace(scripts=(*base.scripts, (mark, script)))


def flat(pieces: Iterable[Piece]) -> Iterator[Token]:
    for piece in pieces:
        yield piece.head
        yield from flat(piece.inside)
        yield from filter(None, [piece.close])
        for mark, script in piece.scripts:
            yield mark
            yield from flat([script])


def visible(pieces: Sequence[Piece]) -> Pieces:
    """The pieces without braces that surround them all."""
    while len(pieces) == 1 and pieces[0].is_a("BEGIN") and pieces[0].close and not pieces[0].scripts:
        pieces = pieces[0].inside
    return list(pieces)


def unwrapped(piece: Piece) -> Piece:
    """The piece that {x}_n or {x} prints as."""
    inner = visible([piece.base])
    if len(inner) == 1 and inner[0] != piece.base and not (inner[0].scripts and piece.scripts):
        return inner[0]._replace(scripts=inner[0].scripts + piece.scripts)
    return piece


def split(pieces: Sequence[Piece], *terminals: str) -> list[Pieces]:
    """The runs between the pieces of these terminals."""
    runs: list[Pieces] = [[]]
    for piece in pieces:
        if piece.type in terminals:
            runs.append([])
        else:
            runs[-1].append(piece)
    return runs


def spelled(pieces: Iterable[Piece]) -> str:
    """The values of the tokens, without braces, so that spellings can be compared."""
    return " ".join(token.value for token in flat(pieces) if token.type not in ("BEGIN", "END"))


def names_in(pieces: Iterable[Piece]) -> set[str]:
    return {token.value for token in flat(pieces) if token.type == "NAME"}


def has_letters_after(pieces: Sequence[Piece], place: int) -> bool:
    """Whether a bracket with only a list of letters follows, which no author writes as a factor."""
    after = pieces[place + 1] if place + 1 < len(pieces) else None
    if after is None or not after.is_a("OPEN", "(") or after.below:
        return False
    return all(len(item) == 1 and item[0].is_a("NAME") and not item[0].scripts for item in split(after.inside, "COMMA"))


def made(terminal: str, value: str, at: Piece) -> Piece:
    """A piece that is not in the text. An error points at the piece that it comes from."""
    return Piece(Token(terminal, value, at.start, at.start))


def enclosed(items: Iterable[Sequence[Piece]], at: Piece, brackets: str = "()") -> Piece:
    """The items in brackets or in braces, with commas between them."""
    inside = [piece for item in items for piece in (made("COMMA", ",", at), *item)][1:]
    opener, closer = ("BEGIN", "END") if brackets == "{}" else ("OPEN", "CLOSE")
    return Piece(made(opener, brackets[0], at).head, tuple(inside), made(closer, brackets[1], at).head)


def called(name: str, arguments: Iterable[Sequence[Piece]], at: Piece) -> Pieces:
    return [made("FUNCTION", name, at), enclosed(arguments, at)]
