r"""A display as it is printed: its claims, the conditions that go with each, and what it leaves unchecked.

`read_display` is the one way in, for `prove`, the command line and files.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import sympy
from sympy import Expr

from ..errors import GibbsError, TooLarge
from .algebra import add, negate
from .chains import Chain, Link, named_quantity, names_within, symbols_in, with_names
from .little_o import LITTLE_O, vanishing
from .reading import clauses
from .reading.clauses import Clause
from .reading.formulas import Source, definitions_of, pointing_into
from .reading.growth import growing_variable
from .reading.reader import Notation
from .reading.trees import Node, kind, start, tokens_of
from .reading.unknown_notation import shape_at
from .scanning.pieces import Piece, Pieces, flat, names_in, spelled, split
from .scanning.quantities import names_quantity
from .source import Misread, ParseError, UnknownNotation
from .subscripted import entries_in, unified
from .writing.plain_printing import one_line

MAX_CLAUSES = 40  # Each claim has its conditions read again.
MAX_UNKNOWN = 20  # notations with no definition in one claim, which is read again for each
_DEFINING = re.compile(r":\W*=|≔|colon(?:eq|\W*=)|triangle|Delta|def\b(?!:)|(?P<right>=:|eqqcolon)")
_DIGAMMA_LIKE = (sympy.harmonic, sympy.Sum, sympy.EulerGamma, sympy.zeta, sympy.polygamma, sympy.Derivative, sympy.pi)
Symbols = Mapping[str, sympy.Symbol]


@dataclass(frozen=True)
class Display:
    """`unchecked` has each approximation as it was written. `definitions` has each ``:=``, as a text for ``define``."""

    chains: tuple[Chain, ...]
    unchecked: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()

    @property
    def links(self) -> list[Link]:
        return [link for chain in self.chains for link in chain.links]

    @property
    def sides(self) -> tuple[Expr, ...]:
        return tuple(side for chain in self.chains for side in chain.sides)

    def with_sides(self, sides: Iterable[Expr]) -> "Display":
        """The same display, with others in the places of its `sides`."""
        rest = iter(sides)
        chains = (chain._replace(sides=tuple(next(rest) for _ in chain.sides)) for chain in self.chains)
        return replace(self, chains=tuple(chains))


def read_display(
    text: str,
    conditions: Iterable[str] = (),
    define: Sequence[str] | str = (),
    has_model: bool = False,
    falling: bool = False,
    symbols: Symbols | None = None,
    given: Sequence[sympy.Basic] = (),
    parameters: Collection[str] | None = None,
    in_document: bool = False,
) -> Display:
    r"""What a display claims. A lone expression is a chain with no links.

    `conditions` are texts that hold for the whole display, and so do the SymPy conditions that are `given`. `define`
    has texts ``left := right``. P, E and the random counts are only names, unless it `has_model`. They stay names
    if they are given letters that are not the model's `parameters`. A function with no definition is an error, but
    `in_document` it is a name too.

    >>> display = read_display(r"a_n = n!, \quad \binom{n}{k} \le 2^n \approx e^n, \qquad k = 0, \dots, n")
    >>> display.links[1].statement, display.links[1].conditions, display.unchecked
    (binomial(n, k) <= 2**n, (0 <= k, k <= n), ('\\approx e^n',))
    """
    notation = Notation(falling, definitions_of(define, has_model), has_model, True, in_document, parameters)
    apart = [_clauses(each, notation, condition=True) for each in conditions]
    source, found = _clauses(text, notation)
    with pointing_into(text):
        groups = _grouped(source, found)
    known = _declared([*apart, *((source, listed) for _, listed in groups)], notation) | dict(symbols or {})
    chains, unchecked, definitions = [], [], []
    for claim, own in groups:
        with pointing_into(text):
            parts, loose = _exact_parts(source, _without_skipped_steps(claim.pieces))
            unchecked += loose
            definitions += [each for part in parts for each in _definitions(source, part)]
            read = [_chain_with_names(source, part, known) for part in parts]
        sides = [side for chain in read for side in chain.sides]
        relations = [*_conditions([(source, own), *apart], {**symbols_in(sides), **known}, sides), *given]
        chains += [_completed(chain, relations, has_model) for chain in read]
    return Display(tuple(chains), tuple(unchecked), tuple(definitions))


def read_conditions(text: str, symbols: Symbols, notation: Notation) -> list[sympy.Rel]:
    """The inequalities that a text of conditions amounts to."""
    found = [_clauses(text, notation, condition=True)]
    return _conditions(found, _declared(found, notation) | dict(symbols), [])


def _clauses(text: str, notation: Notation, condition: bool = False) -> tuple[Source, list[Clause]]:
    with pointing_into(text):
        source = Source.scanned(text, notation, condition)
        source.pieces = without_growth(source, source.pieces)
        found = clauses.clauses_of(source.pieces)
        if not found and not condition:
            raise Misread("the formula is empty", 0)
        return source, found


def without_growth(source: Source, pieces: Pieces) -> Pieces:
    r"""The pieces without an n \to \infty on an arrow or at the end. The notation keeps that n."""
    for piece in pieces:
        if piece.is_a("GROWING"):
            _let_grow(source.notation, piece.value)
    pieces = [piece for piece in pieces if not piece.is_a("GROWING")]
    last = clauses.last_run(pieces)
    if len(last) < len(pieces) and (name := Clause(last, "", [], []).growing):
        _let_grow(source.notation, name)
        return clauses.without_last_run(pieces)
    return pieces


def _let_grow(notation: Notation, name: str) -> None:
    if notation.growing not in ("", name):
        raise GibbsError(f"only one variable can tend to infinity, not both {notation.growing} and {name}")
    notation.growing = name


def _grouped(source: Source, found: list[Clause]) -> list[tuple[Clause, list[Clause]]]:
    """Each claim with the conditions that follow it, or else with the nearest that there are."""
    claims: list[tuple[Clause, int]] = []
    runs: list[list[Clause]] = [[]]  # of conditions, between the claims
    if len(found) > MAX_CLAUSES:
        raise TooLarge(f"a display may have at most {MAX_CLAUSES} claims and conditions")
    for clause in found:
        is_first = not claims and not clause.words and not runs[0]
        if not is_first and _is_condition(source, clause, [claim for claim, _ in claims], runs[-1]):
            runs[-1].append(clause)
            continue
        if extra := [*clause.letters, *clause.values]:
            raise Misread("a comma was not expected here", extra[0][0].start)
        claims.append((clause, len(runs)))
        runs.append([])
    if not claims:
        raise GibbsError("this has only conditions, and no claim")
    nearest = (next(filter(None, [*runs[place:], *reversed(runs[1:place])]), []) for _, place in claims)
    return [(claim, [*runs[0], *own]) for (claim, _), own in zip(claims, nearest, strict=True)]


def _is_condition(source: Source, clause: Clause, claims: list[Clause], earlier: list[Clause]) -> bool:
    if clause.is_range or clause.growing or clause.letters or clause.words not in ("", "and"):
        return True
    if not clause.signs or any(piece.is_a("APPROX") or piece.is_a("RELATION", "~", "->") for piece in clause.pieces):
        return False
    stated = names_in(piece for claim in [*claims, *earlier] for piece in claim.pieces)
    formulas = (side for side in clause.sides if len(list(flat(side))) > 1)
    is_own = any(source.is_own(side) or names_quantity(source.text, side[0].start) for side in formulas)
    if clause.signs == ["="]:
        return not is_own and bool(claims) and _fixes_a_letter(clause, stated)
    is_bound = clause.is_elementary and not is_own and "=" not in clause.signs
    is_linear = not any(piece.above and not piece.is_a("NAME", "e") for piece in clause.pieces)
    if is_bound and not is_linear and not earlier and any(set(claim.signs) - {"="} for claim in claims):
        cause = "is this a second claim or a condition? Put 'for' before a condition, or give the claims apart"
        raise Misread(cause, clause.pieces[0].start)
    return is_bound


def _fixes_a_letter(clause: Clause, stated: set[str]) -> bool:
    r"""Whether an equation is like c = a/b, a + b = 1 or \sum n_i = n, in the letters of the claims before it."""
    for side, other in (clause.sides, clause.sides[::-1]):
        is_lone = len(side) == 1 and side[0].is_a("NAME", *stated, "") and not side[0].scripts
        is_total = all(piece.type in ("NAME", "SIGN", "DOTS", "BIG") for piece in other) and clauses.subscripts_of(
            other
        )
        if is_lone and (is_total or (side == clause.sides[0] and side[0].value not in names_in(other))):
            return True
    tokens = list(flat(clause.pieces))
    return all(token.type in ("SIGN", "NUMBER", "RELATION") or token.value in stated for token in tokens)


def _declared(found: Iterable[tuple[Source, list[Clause]]], notation: Notation) -> dict[str, sympy.Symbol]:
    """The letters that a range shows to be integers or real. What else bears on the reading goes to the notation."""
    symbols = {}
    for clause in (clause for _, listed in found for clause in listed):
        if clause.growing:
            _let_grow(notation, clause.growing)
        if bound := re.fullmatch(r"(\w+) _ [ij] (>=?) ([0-9])", spelled(clause.pieces)):
            notation.least_parts[bound[1]] = sympy.Integer(bound[3]) + int(bound[2] == ">")
        for subject in clause.subjects if (numbers := clauses.kind_of_numbers(clause)) else ():
            if len(subject) == 1 and subject[0].is_a("NAME") and not subject[0].above:
                name = spelled(subject).replace(" ", "")
                symbols[name] = sympy.Symbol(name, **{numbers: True})
    return symbols


def _without_skipped_steps(pieces: Pieces) -> Pieces:
    r"""a = \dots = b is a = b."""
    for place in reversed(range(len(pieces) - 2)):
        if spelled(pieces[place : place + 3]) == "= ... =":
            pieces = pieces[:place] + pieces[place + 2 :]
    return pieces


def _exact_parts(source: Source, pieces: Pieces) -> tuple[list[Pieces], list[str]]:
    """The chains between the signs of approximation, and each such sign with the side after it."""
    places = [place for place, piece in enumerate(pieces) if piece.is_a("APPROX")]
    parts = split(pieces, "APPROX")
    loose = [[pieces[place], *split(part, "RELATION")[0]] for place, part in zip(places, parts[1:], strict=True)]
    exact = [part for part in parts if not places or any(piece.is_a("RELATION") for piece in part)]
    if not exact:
        raise Misread(pieces[places[0]].head.cause, pieces[places[0]].start)
    return exact, [one_line(source.spelling(each)) for each in loose]


def _defining_signs(source: Source, pieces: Pieces) -> Iterator[tuple[int, int]]:
    """For each := or =:, the place of the side that is defined, and that of the side which defines it."""
    for place, sign in enumerate(piece for piece in pieces if piece.is_a("RELATION")):
        if defining := _DEFINING.search(source.text, sign.start, sign.end):
            yield (place + 1, place) if defining["right"] else (place, place + 1)


def _definitions(source: Source, pieces: Pieces) -> Iterator[str]:
    sides = split(pieces, "RELATION")
    for left, right in _defining_signs(source, pieces):
        if sides[left] and sides[right]:
            yield f"{source.spelling(sides[left])} := {source.spelling(sides[right])}"


def with_quantities_named(source: Source, pieces: Pieces, defined: Iterable[int] = ()) -> Pieces:
    """The pieces with one token for each side that is a probability or a mean with no meaning, or is `defined`."""
    sides, signs = split(pieces, "RELATION"), [piece for piece in pieces if piece.is_a("RELATION")]
    for place, side in enumerate(sides):
        is_applied = side and (place == 0 or any(piece.is_a("OPEN") for piece in side[1:4]))
        is_quantity = is_applied and names_quantity(source.text, side[0].start) and not source.is_own(side)
        if side and (place in defined or is_quantity):
            if not signs:
                cause = "a probability or a mean needs a model; without one it can only be a whole side of an equation"
                raise Misread(cause, side[0].start)
            sides[place] = [Piece(side[0].head._replace(type="QUANTITY", value=source.spelling(side), cause=""))]
    return [piece for side, sign in zip(sides, [*signs, None], strict=True) for piece in (*side, sign) if piece]


def _chain_with_names(source: Source, pieces: Pieces, symbols: Symbols) -> Chain:
    """In a document, each notation at which the reading stops becomes a name, wherever it stands in the chain."""
    while True:
        try:
            return chain_of(source, pieces, symbols)
        except Misread as fault:
            is_unknown = source.notation.in_document and fault.kind is UnknownNotation
            shape = shape_at(pieces, fault.position) if is_unknown and len(source.unknown) < MAX_UNKNOWN else None
            if shape is None or shape in source.unknown:
                kind_of_fault = ParseError if is_unknown and shape is None else fault.kind
                raise Misread(fault.cause, fault.position, kind_of_fault) from None
            source = replace(source, unknown=source.unknown | {shape})


def chain_of(source: Source, pieces: Pieces, symbols: Symbols) -> Chain:
    defined = {left for left, _ in _defining_signs(source, pieces)}
    reader, (node, *rest) = source.parsed(with_quantities_named(source, pieces, defined), source.reader(symbols))
    if rest:
        raise Misread("one formula was expected, with nothing after it", start(rest[0]))
    sides = unified(reader.sides(node))
    signs = node.children[1::2] if kind(node) == "relation" else []
    if sign := next((sign for sign in signs if sign in ("!=", "in")), None):
        raise Misread("this can be a condition, but not a claim", sign.start_pos)
    # With nothing of its kind to go with it, psi is the Laplace exponent and not the digamma function.
    if signs[:1] == ["="] and _is_psi(node.children[0]) and not any(side.has(*_DIGAMMA_LIKE) for side in sides[1:]):
        sides[0] = named_quantity(source.spelling(split(pieces, "RELATION")[0]).lstrip("\\"))
    if (growing := _growing(source, sides, signs, symbols)) is not None:  # a_n moves with n
        moving = {
            entry.letter
            for entry in entries_in(sides[1:] if sides[0].is_Symbol else sides).values()
            if entry.subscript == growing.name
        }
        sides = unified([*sides, growing], moving)[:-1]
    return Chain(tuple(sides), tuple(map(str, signs)), growing=growing)


def _is_psi(node: Node) -> bool:
    """Whether a side is psi(u), or a derivative of that."""
    first, *rest = tokens_of(node)
    return (
        first in ("digamma", "polygamma") and len(rest) == (3 if first == "digamma" else 5) and kind(rest[-2]) == "NAME"
    )


def _growing(source: Source, sides: list[Expr], signs: list[Node], symbols: Symbols) -> sympy.Symbol | None:
    """The variable of the limits in a chain, if it has any."""
    places = [place for place, sign in enumerate(signs) if sign in ("~", "->")]
    small = [place for place in range(len(signs)) if sympy.Tuple(*sides[place : place + 2]).has(LITTLE_O)]
    if not places and not small:
        return None
    known = {**symbols, **symbols_in(sides)}
    try:
        name = source.notation.growing or growing_variable(_letters(sides) or source.names)
        for place in small:
            if signs[place] != "=":
                raise GibbsError("o() is read only in an equation")
            vanishing(*sides[place : place + 2])
    except GibbsError as error:
        raise Misread(str(error), signs[(places or small)[0]].start_pos) from None
    for place in places:
        left, right = sides[place : place + 2]
        is_name = names_within(left) or (place == 0 and left.is_Symbol and left.name.endswith(f"_{name}"))
        if not (is_name or name in _letters([left])) or (signs[place] == "->" and name in _letters([right])):
            cause = f"as {name} grows, the left of this sign must move with it, and a limit must not"
            raise Misread(f"{cause}; 'is distributed as' cannot be checked", signs[place].start_pos)
    return known.get(name, sympy.Symbol(name))


def _letters(sides: list[Expr]) -> set[str]:
    """The names of the free symbols, and of their subscripts."""
    return {*symbols_in(sides), *(entry.subscript for entry in entries_in(sides).values())}


def _completed(chain: Chain, conditions: list[sympy.Basic], has_model: bool) -> Chain:
    is_weight = has_model and chain.sides[0].func.__name__ == "V"
    sides = with_names(chain.sides, conditions) if chain.signs and not is_weight else chain.sides
    return chain._replace(sides=tuple(sides), conditions=tuple(conditions))


def _conditions(found: list[tuple[Source, list[Clause]]], symbols: Symbols, sides: list[Expr]) -> list[sympy.Rel]:
    """The i = 1, ..., k beside n_i >= 1 says only that the bound is on every entry, which it is in any case."""
    indices = {name for _, listed in found for clause in listed for name in clauses.subscripts_of(clause.pieces)}
    indices -= _letters(sides)
    relations: list[sympy.Rel] = []
    for source, listed in found:
        with pointing_into(source.text):
            _refuse_shared_bounds(listed, source)
            for clause in listed:
                if not clause.growing and not (sides and clause.is_range and spelled(clause.sides[0]) in indices):
                    relations += _relations(source, clause, symbols)
                    if names := names_within(sympy.Tuple(*relations)):
                        raise Misread(f"a condition cannot rest on {names[0].name}", clause.pieces[0].start)
    return relations


def _refuse_shared_bounds(listed: list[Clause], source: Source) -> None:
    """0 < x, y < 1 may bound both letters on both sides."""
    names = [token.value for clause in listed for token in flat(clause.pieces)]
    for first, second in pairwise(listed):
        if len(first.pieces) == len(second.pieces) == 3 and first.signs == second.signs in (["<"], ["<="]):
            (low, _, x), (y, _, _) = first.pieces, second.pieces
            are_lone = all(name.is_a("NAME") and not name.scripts and names.count(name.value) == 1 for name in (x, y))
            if are_lone and low.is_a("NUMBER") and source.text[x.end : y.start].strip() == ",":
                cause = (
                    f"do both bounds hold for both {x.value} and {y.value}? Bound each apart, or put ; for this comma"
                )
                raise Misread(cause, x.end)


def _relations(source: Source, clause: Clause, symbols: Symbols) -> Iterator[sympy.Rel]:
    reader = source.reader(symbols)
    if values := clauses.as_listed(clause):
        try:
            ends = _ends([None if spelled(value) == "..." else reader.read_pieces(value) for value in values])
            for subject in map(reader.read_pieces, clause.subjects):
                yield from _between(subject, *ends)
        except GibbsError as error:
            raise Misread(str(error), clause.pieces[0].start) from None
        return
    for pieces in clauses.inequalities(clause):
        inner, nodes = source.parsed(pieces, reader)
        yield from inner.relations(nodes[0])


def _ends(values: list[Expr | None]) -> tuple[Expr, Expr | None, Expr]:
    """The first value, the last if there is one, and the step."""
    steps = {add(b, negate(a)) for a, b in pairwise(values) if a is not None and b is not None} or {sympy.S.One}
    step, first, last = steps.pop(), values[0], None if values[-1] is sympy.oo else values[-1]
    is_whole = first is not None and all(term.as_coeff_Mul()[0].is_Integer for term in sympy.Add.make_args(first))
    if steps or first is None or not is_whole or not step.is_Integer or step == 0 or values.count(None) > 1:
        raise GibbsError("a range must go through whole numbers in equal steps, as in k = 1, ..., n")
    goes_down = len(values) == 3 and last in (0, 1) and first.free_symbols  # as in n, ..., 1
    return first, last, -abs(step) if goes_down else step


def _between(x: Expr, first: Expr, last: Expr | None, step: Expr) -> Iterator[sympy.Rel]:
    low, high = (first, last) if step > 0 else (last, first)
    if low is not None:
        yield sympy.Le(low, x, evaluate=False)
    if high is not None:
        yield sympy.Le(x, high, evaluate=False)
    if abs(step) > 1:
        yield sympy.Eq(sympy.Mod(add(x, negate(first)), abs(step), evaluate=False), 0, evaluate=False)
