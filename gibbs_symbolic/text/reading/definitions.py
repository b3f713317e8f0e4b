"""An author's own notation, from texts ``left := right``. The left side is matched piece by piece, and never read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..scanning.pieces import Piece, Pieces, flat, names_in, spelled, unwrapped, visible

_SEPARATORS = ("COMMA", "MID", "RELATION", "ARROW", "INFIX")
Arguments = dict[str, Pieces]


@dataclass(frozen=True, eq=False)
class Definition:
    """`left` and `right` are the two sides' pieces. The places of the latter are in `right_text`."""

    name: str
    left: Pieces
    right: Pieces
    right_text: str
    is_latex: bool

    @cached_property
    def parameters(self) -> set[str]:
        """The letters on both sides, but for one that names the notation itself, as in K_m or f(x)."""
        return set() if len(list(flat(self.left))) == 1 else (names_in(self.left) & names_in(self.right)) - self._heads

    @cached_property
    def _heads(self) -> set[str]:
        return set(_heads(self.left))

    def match(self, pieces: Pieces, place: int) -> tuple[Arguments, Piece] | None:
        """If the left side stands at this place: what its letters are there, and its last piece with any power."""
        run, arguments = [unwrapped(piece) for piece in pieces[place : place + len(self.left)]], Arguments()
        if len(run) < len(self.left):
            return None
        last, pattern = run[-1], unwrapped(self.left[-1])
        is_raised = not pattern.above and last.above and not (len(last.above) == 1 and last.above[0].is_a("OPEN"))
        if is_raised:
            run[-1] = last._replace(scripts=tuple(script for script in last.scripts if script not in last.power))
        if all(self._fits(*pair, arguments) for pair in zip(self.left, run, strict=True)):
            return arguments, last._replace(scripts=last.power if is_raised else ())
        return None

    def is_misspelled(self, pieces: Pieces, place: int) -> bool:
        """Whether a call with other arguments stands here, which would be taken for a product."""
        if len(self.left) != 2 or not self.left[1].is_a("OPEN", "(") or self.left[0].value in self.parameters:
            return False
        is_called = place + 1 < len(pieces) and pieces[place + 1].is_a("OPEN", "(") and bool(self.left[0].scripts)
        return is_called and self._fits(self.left[0], pieces[place], {})

    def _is_parameter(self, piece: Piece) -> bool:
        return piece.is_a("NAME") and piece.value in self.parameters

    def _fits(self, pattern: Piece, piece: Piece, arguments: Arguments) -> bool:
        pattern, piece = unwrapped(pattern), unwrapped(piece)
        if self._is_parameter(pattern) and not pattern.scripts:
            return _is_operand(piece) and _bind(pattern, [piece], arguments)
        if self._is_parameter(pattern):
            fits = _is_operand(piece) and _bind(pattern, [piece.base], arguments)
        else:
            is_same = pattern.type == piece.type and (pattern.value == piece.value or pattern.is_a("COMMA"))
            fits = is_same and self._all_fit(pattern.inside, piece.inside, arguments)
        scripts = ((pattern.below, piece.below), (pattern.above, piece.above))
        return fits and all(self._all_fit(*pair, arguments) for pair in scripts)

    def _all_fit(self, patterns: Sequence[Piece], pieces: Sequence[Piece], arguments: Arguments) -> bool:
        """A letter that is a whole item stands for any formula. Beside other signs it stands for one piece."""
        expected, found = _items(visible(patterns)), _items(visible(pieces))
        if len(expected) != len(found):
            return False
        for item, run in zip(expected, found, strict=True):
            if len(item) == 1 and self._is_parameter(letter := unwrapped(item[0])) and not letter.scripts:
                fits = bool(run) and _bind(letter, run, arguments)
            else:
                fits = len(item) == len(run) and all(self._fits(*x, arguments) for x in zip(item, run, strict=True))
            if not fits:
                return False
        return True


def _heads(pieces: Sequence[Piece]) -> Iterator[str]:
    for piece, after in zip(map(unwrapped, pieces), [*pieces[1:], None], strict=False):
        has_index = piece.below and not any(each.type in ("OPEN", "ARROW") for each in piece.below)
        if has_index or (after and after.is_a("OPEN", "(", "[")):
            yield piece.value
        yield from _heads(piece.inside)


def _items(pieces: Pieces) -> list[Pieces]:
    """The runs between separators, and each separator as a run of its own."""
    items: list[Pieces] = [[]]
    for piece in pieces:
        if piece.type in _SEPARATORS:
            items += [[piece], []]
        else:
            items[-1].append(piece)
    return items


def _is_operand(piece: Piece) -> bool:
    return piece.type in ("NAME", "NUMBER", "CONSTANT", "OPEN", "BEGIN")


def _bind(letter: Piece, run: Pieces, arguments: Arguments) -> bool:
    return spelled(arguments.setdefault(letter.value, run)) == spelled(run)
