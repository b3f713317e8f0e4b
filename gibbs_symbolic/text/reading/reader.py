"""The reader walks a parse tree, and knows the symbols and the indices around each node.

What each kind of node means is a table that the reader is given: `meanings.MEANINGS`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import sympy
from sympy import Expr, S

from ...errors import GibbsError, TooLarge
from ..chains import RELATIONS
from ..scanning.pieces import Piece, Pieces
from ..source import Misread, ParseError, UnknownNotation
from ..subscripted import entry_of, kind_of
from .definitions import Definition
from .trees import Node, kind, start, unbraced

_OUT_OF_PLACE = {
    "relation": "an equation or inequality cannot stand inside a formula",
    "arrow": "an arrow belongs in the subscript of a bracket, as in (x)_{n\\uparrow}",
    "empty": "these brackets are empty",
    "DOTS": "dots need terms on both sides, in a sum or a product",
    "BIG": "a sum or product needs its limits, as in \\sum_{k=0}^{n}",
}


@dataclass
class Notation:
    """What the spellings of a display and of its conditions mean, and how much has been spent on reading them."""

    falling: bool = False
    definitions: Sequence[Definition] = ()
    has_model: bool = False
    allows_names: bool = False  # whether L_{n,k}, which authors use for different numbers, is a name and no error
    in_document: bool = False  # whether any notation with no definition is a name
    parameters: Collection[str] | None = None  # the letters of the model's, if they are known
    growing: str = ""  # the variable that tends to infinity, if the text says
    least_parts: dict[str, Expr] = field(default_factory=dict)  # the 1 of a condition n_i >= 1, by its letter
    expanded: int = 0  # parts that definitions have given
    dots: int = 0
    unfinished: list[object] = field(default_factory=list)  # what is being read, outermost first


@dataclass
class Reader:
    meanings: Mapping[str, Callable[["Reader", Node], Expr]]
    symbols: Mapping[str, Expr]
    notation: Notation
    names: set[str]  # all that the text has
    settled: set[str]  # those that stand outside any probability or mean, and so are not random
    reads: Callable[["Reader", Pieces], Expr]
    spelling: Callable[[Sequence[Piece]], str]
    e_is_euler: bool = False
    indices: list[Expr] = field(default_factory=list)  # of the sums and products around the node being read

    def read(self, node: Node) -> Expr:
        if kind(node) in _OUT_OF_PLACE:
            raise Misread(_OUT_OF_PLACE[kind(node)], start(node))
        try:
            return self.meanings[kind(node)](self, node)
        except GibbsError as error:
            fault = next((each for each in (TooLarge, UnknownNotation) if isinstance(error, each)), ParseError)
            raise Misread(str(error), start(node), fault) from None

    def read_pieces(self, pieces: Pieces) -> Expr:
        """A part of the text that is not in the tree."""
        return self.reads(self, pieces)

    def argument(self, node: Node) -> Expr:
        """What a command, a subscript or a superscript takes."""
        if kind(node) == "NUMBER" and len(node) > 1:
            raise Misread(f"LaTeX takes only the first digit here: write {{{node}}}", start(node))
        return self.read(node)

    def operand(self, node: Node) -> Expr:
        """A factor or a base. Braces do not show in print, so {a+b}c is refused."""
        if kind(node) == "group" and kind(unbraced(node)) == "add":
            raise Misread("braces do not show in print, so this is ambiguous: use round brackets", start(node))
        return self.read(node)

    def limit(self, node: Node) -> Expr:
        """A limit of a sum, a side of a relation, or one of several cases: the only places for infinity."""
        node = unbraced(node)
        *signs, last = node.children if kind(node) == "add" else [node]
        if kind(last) == "CONSTANT" and last == "oo" and all(kind(sign) == "SIGN" for sign in signs):
            return -S.Infinity if signs.count("-") % 2 else S.Infinity
        return self.read(node)

    def sides(self, node: Node) -> list[Expr]:
        return [self.limit(side) for side in (node.children[::2] if kind(node) == "relation" else [node])]

    def relations(self, node: Node) -> list[sympy.Rel]:
        if kind(node) != "relation":
            raise Misread("a condition must be an inequality, such as 1 <= k <= n", start(node))
        if sign := next((sign for sign in node.children[1::2] if sign not in RELATIONS), None):
            raise Misread("an equation or an inequality was expected here", start(sign))
        sides = self.sides(node)
        return [RELATIONS[sign](*sides[i : i + 2], evaluate=False) for i, sign in enumerate(node.children[1::2])]

    def symbol(self, name: str) -> sympy.Symbol:
        if name in self.symbols:
            return self.symbols[name]
        entry = entry_of(name)
        return sympy.Symbol(name, **(self.kind_of_entries(entry.letter) if entry else {}))

    def kind_of_entries(self, letter: str) -> dict[str, bool]:
        """What is declared of n_i holds for every entry of n."""
        entries = ((symbol, entry) for name, symbol in self.symbols.items() if (entry := entry_of(name)))
        general = (symbol for symbol, entry in entries if entry.letter == letter and not entry.subscript.isdigit())
        return next(map(kind_of, general), {})
