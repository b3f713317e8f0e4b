"""From the pieces of a text to its expressions: other spellings are replaced, and the rest goes through the grammar."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any

import sympy
from sympy import Expr

from ...errors import GibbsError, TooLarge
from ..algebra import substituted
from ..known_functions import call
from ..little_o import LITTLE_O
from ..scanning import plain, tex
from ..scanning.decorations import undecorated
from ..scanning.pieces import Piece, Pieces, deferred, flat, has_letters_after, names_in, nested, spelled, split
from ..scanning.tokens import MAX_DEPTH, too_deep
from ..source import Misread, ParseError, UnknownNotation
from . import analysis, clauses, partitions, random_quantities
from .ambiguities import Text, refuse_ambiguous
from .analysis import Found
from .definitions import Arguments, Definition
from .growth import growing_variable
from .meanings import MEANINGS
from .reader import Notation, Reader
from .trees import Node, tree_of, unbraced
from .unknown_notation import Shape, as_name

MAX_LENGTH = 20_000  # about ten pages of one formula, which is still read within a second or so
MAX_EXPANDED = 20_000  # parts of the expressions that definitions give, in one text
MAX_NESTING = 16  # of definitions, means and the like in one another: each takes many of Python's frames
_DEFINES = re.compile(r":=|\\coloneqq?|\\triangleq|≔|\\(?:stackrel|overset)\s*\{[^=]*?def[^=]*?\}\s*(?:\{=\}|=)")


def is_latex(text: str, is_likely: bool = False) -> bool:
    """Both notations have (x)_n and K_{n}. A spelled name beside them shows plain text."""
    if re.search(r"[\\$]", text):
        return True
    if re.search(r"[{|]|\^\*|\b[CS](?:_\w\^|\^\w_)", text):
        return not plain.SPELLED.search(text) or "^*" in text
    return (is_likely or ")_" in text) and not re.search(r"\*|[A-Za-z]{3}|(rf|ff)\(", text)


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        raise GibbsError(f"text must be a string, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"the formula is too long: it has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    return text


@contextmanager
def pointing_into(text: str) -> Iterator[None]:
    try:
        yield
    except Misread as fault:
        raise fault.pointing_into(text) from None


def pieces_of(text: str, in_latex: bool, has_model: bool, condition: bool = False) -> Pieces:
    return nested(tex.scan(text, condition, has_model) if in_latex else plain.scan(text, condition))


def definitions_of(texts: Sequence[str] | str, has_model: bool) -> list[Definition]:
    """The definitions in the order that they are tried: the longest first, then the least general, then the latest."""
    listed = texts if isinstance(texts, list | tuple) else [texts]
    found = [_definition(_checked(text), has_model) for text in listed]
    return sorted(found, key=lambda each: (len(each.left), -len(each.parameters)))[::-1]


@lru_cache(maxsize=1000)  # Each display of a document has all the definitions before it.
def _definition(text: str, has_model: bool) -> Definition:
    left, *rest = (side.strip(" \t\n$") for side in _DEFINES.split(undecorated(text)))
    if len(rest) != 1 or not left or not rest[0]:
        raise GibbsError(f"a definition must be 'left := right', not {text[:60]!r}")
    notations = [is_latex(left), is_latex(rest[0], is_latex(left))]
    with pointing_into(left):
        pattern = pieces_of(left, notations[0], has_model)
    with pointing_into(rest[0]):
        right = pieces_of(rest[0], notations[1], has_model)
    definition = Definition(" ".join(left.split()), pattern, right, rest[0], notations[1])
    if all(piece.is_a("NAME", *definition.parameters, "") and not piece.scripts for piece in pattern):
        raise GibbsError(f"the left side of {text[:60]!r} has only its arguments, and nothing to know it by")
    return definition


@dataclass
class Source:
    """A text, with its notation. What has one of the `unknown` shapes is read as a name."""

    text: str
    notation: Notation
    is_latex: bool
    pieces: Pieces
    unknown: frozenset[Shape] = frozenset()

    @classmethod
    def scanned(cls, text: str, notation: Notation, condition: bool = False) -> "Source":
        in_latex, text = is_latex(_checked(text)), undecorated(text)
        return cls(text, notation, in_latex, pieces_of(text, in_latex, notation.has_model, condition))

    def spelling(self, pieces: Sequence[Piece]) -> str:
        return self.text[pieces[0].start : pieces[-1].end]

    @cached_property
    def names(self) -> set[str]:
        return names_in(self.pieces)

    @cached_property
    def _settled(self) -> set[str]:
        return names_in(self.replaced(self.pieces, self._own_spellings)) if self.notation.has_model else set()

    def reader(self, symbols: Mapping[str, Expr]) -> Reader:
        return Reader(MEANINGS, symbols, self.notation, self.names, self._settled, self.read, self.spelling)

    def parsed(self, pieces: Pieces, reader: Reader) -> tuple[Reader, list[Node]]:
        """The comma-separated items in these pieces, and the reader for them."""
        tokens = list(flat(self.replaced(self.replaced(pieces, self._own_spellings), self._usual_spellings)))
        if unread := next((token for token in tokens if token.cause), None):
            raise Misread(unread.cause, unread.start, UnknownNotation if unread.is_notation else ParseError)
        if not self.is_latex:
            plain.check_neighbours(tokens, self.text)
        tree = tree_of(tokens, self.text)
        text = Text(self.text, tree, self.is_latex, self.notation.falling, reader.symbols)
        refuse_ambiguous(text)
        return replace(reader, e_is_euler=text.e_is_euler, indices=[*reader.indices]), list(
            map(unbraced, tree.children)
        )

    def read(self, reader: Reader, pieces: Pieces) -> Expr:
        """The one expression that these pieces spell."""
        if not pieces:
            raise GibbsError("a formula is missing here")
        with self._inside(pieces[0], pieces[0].start):
            reader, (node, *rest) = self.parsed(pieces, reader)
            if rest:
                raise Misread("a comma was not expected here", rest[0].start_pos)
            return reader.limit(node)

    @contextmanager
    def _inside(self, part: object, position: int) -> Iterator[None]:
        if len(self.notation.unfinished) >= MAX_NESTING:
            raise Misread(f"definitions and means may be nested only {MAX_NESTING} deep", position, TooLarge)
        self.notation.unfinished.append(part)
        try:
            yield
        finally:
            self.notation.unfinished.pop()

    def replaced(self, pieces: Sequence[Piece], spellings: Callable[[Pieces], Pieces], depth: int = 0) -> Pieces:
        """The pieces with these spellings replaced, from the outside in."""
        if pieces and depth > MAX_DEPTH:
            raise too_deep(pieces[0].start)
        inner = partial(self.replaced, spellings=spellings, depth=depth + 1)
        return [
            piece._replace(
                inside=tuple(inner(piece.inside)),
                scripts=tuple((mark, inner([script])[0]) for mark, script in piece.scripts),
            )
            if piece.inside or piece.scripts
            else piece
            for piece in spellings(list(pieces))
        ]

    def _own_spellings(self, pieces: Pieces) -> Pieces:
        """The author's notation and the model's, from left to right."""
        finders = [self._defined, *(random_quantities.SPELLINGS if self.notation.has_model else ())]
        finders += [partial(as_name, self.unknown)] * bool(self.unknown)
        place = 0
        while place < len(pieces) and (self.notation.definitions or len(finders) > 1):
            if found := next(filter(None, (find(pieces, place) for find in finders)), None):
                pieces[place : found[1]] = found[0]
            place += 1
        return pieces

    def _usual_spellings(self, pieces: Pieces) -> Pieces:
        """From right to left, so that the inner of two integrals takes the first variable."""
        finders = [
            *analysis.SPELLINGS,
            clauses.ranges_in_cases,
            *partitions.SPELLINGS,
            self._big_o,
            *([analysis.beta] if "\\int" in self.text else []),
        ]
        signs = [
            piece
            for piece in pieces
            if piece.is_a("INTEGRAL") or (len(piece.inside) == 1 and piece.inside[0].value == "d")
        ]
        if len(signs) > MAX_DEPTH:  # Each may hold all that follow it.
            raise too_deep(signs[MAX_DEPTH].start)
        for place in reversed(range(len(pieces))):
            if not self.is_latex and pieces[place].value == "gamma":  # gamma(a, x) could be either incomplete one
                continue
            if pieces[place].type in _STARTS and (
                found := next(filter(None, (f(pieces, place) for f in finders)), None)
            ):
                pieces[place : found[1]] = found[0]
        return pieces

    def is_own(self, pieces: Pieces) -> bool:
        """Whether these pieces start with a spelling of the author's or of the model's."""
        return self._own_spellings(list(pieces))[0].is_a("DEFERRED")

    def _big_o(self, pieces: Pieces, place: int) -> Found:
        head, *after = pieces[place : place + 2]
        is_called = head.is_a("NAME", "O", "o") and not head.above and after and after[0].is_a("OPEN", "(")
        is_called = is_called and (head.value == "O" or (self.notation.allows_names and not head.below))
        named = re.fullmatch(r"(\w+) -> oo", spelled(head.below)) if is_called else None
        if not is_called or (head.below and not named):
            return None

        def read(reader: Reader) -> Expr:
            size, *given = map(reader.read_pieces, split(after[0].inside, "COMMA"))
            if head.value == "o" and not given:
                return LITTLE_O(size)
            name = named[1] if named else self.notation.growing
            variable = given or [reader.symbol(name or growing_variable(map(str, size.free_symbols or self.names)))]
            return call("BigO", [size, *variable])

        return [deferred([head, after[0].base], read)._replace(scripts=after[0].scripts)], place + 2

    def _defined(self, pieces: Pieces, place: int) -> Found:
        for definition in self.notation.definitions:
            if match := definition.match(pieces, place):
                end = place + len(definition.left)
                if len(definition.left) == 1 and pieces[place].below and has_letters_after(pieces, place):
                    cause = f"is this bracket a factor, or an argument that {definition.name} is not defined with?"
                    raise Misread(cause, pieces[place].start, UnknownNotation)
                value = deferred(pieces[place:end], partial(self._expansion, definition, match[0]))
                return [value._replace(scripts=match[1].scripts)], end
        for definition in self.notation.definitions:
            if definition.is_misspelled(pieces, place):
                cause = f"these arguments do not fit the definition of {definition.name}"
                raise Misread(cause, pieces[place].start, UnknownNotation)
        return None

    def _expansion(self, definition: Definition, arguments: Arguments, reader: Reader) -> Expr:
        letters = {name: sympy.Symbol(name) for name in definition.parameters}
        values = {letters[name]: reader.read_pieces(pieces) for name, pieces in arguments.items()}
        expr = substituted(self._meaning(definition, reader, letters), values)
        self.notation.expanded += sum(1 for _ in islice(sympy.preorder_traversal(expr), MAX_EXPANDED + 1))
        if self.notation.expanded > MAX_EXPANDED:
            raise TooLarge(f"the definitions give a formula of more than {MAX_EXPANDED:,} parts")
        return expr

    def _meaning(self, definition: Definition, reader: Reader, letters: Mapping[str, Expr]) -> Expr:
        if definition in self.notation.unfinished:
            raise GibbsError(f"{definition.name} is defined in terms of itself")
        source = Source(definition.right_text, self.notation, definition.is_latex, definition.right)
        try:
            inner = source.reader({**reader.symbols, **letters})
            inner = replace(inner, indices=[*reader.indices, *letters.values()], settled=inner.settled | {*letters})
            with self._inside(definition, 0):
                return source.read(inner, source.pieces)
        except Misread as fault:
            cause = re.sub("^(in the definition of .*?, )+", "", fault.cause)
            raise fault.kind(f"in the definition of {definition.name}, {cause}") from None


_STARTS = {"INTEGRAL", "BINARY", "NAME", "FUNCTION", "HYPER", "BIG", "BEGIN", "CASES"}
