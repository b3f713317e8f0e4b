"""The random counts of a model, and their probabilities and means. These are read so only if a model is given."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import sympy
from sympy import Expr, S
from sympy.core.function import AppliedUndef

from ...errors import GibbsError, TooLarge
from ...notation import random_counts as counts
from ..algebra import add, joined, negate
from ..chains import RELATIONS, named_quantity
from ..names import LETTERS
from ..scanning.pieces import (
    Piece,
    Pieces,
    deferred,
    has_letters_after,
    made,
    names_in,
    spelled,
    split,
    unwrapped,
    visible,
)
from ..source import Misread
from .analysis import Found
from .reader import Reader

# By the letter, the number of subscripts, and whether there is a superscript (n).
_COUNTS = {
    ("K", 1, False): counts.Species,
    ("M", 2, False): counts.SpeciesOfSize,
    ("K", 1, True): counts.NewSpecies,
    ("N", 2, True): counts.NewSpeciesOfSize,
    ("L", 1, True): counts.NewIndividuals,
    ("R", 1, True): counts.SeenAgain,
    ("R", 2, True): counts.SeenAgainTimes,
    ("V", 2, False): counts.Weight,
}
_SUMMARIES = {"P": counts.Probability, "E": counts.Expectation, "Var": counts.Variance, "Cov": counts.Covariance}
_SYNONYMS = {"p": "P", "Pr": "P", "Prob": "P", "V": "Var", "var": "Var", "cov": "Cov"}
_NEW = re.compile(r"\W*(?:\\[a-z]+\W+)?(?:is\W+)?(?:a\W+)?new(?:\W+species)?\W*")
_BOLD_X = re.compile(r"\W*\\(?:mathbf|boldsymbol|bm|bf)\W*X")


def count(pieces: Pieces, place: int) -> Found:
    piece = unwrapped(pieces[place])
    if not piece.is_a("NAME"):
        return None
    letter, _, joined_on = piece.value.partition("_")  # plain text has K_oo and K_10 as one name
    indices = split(piece.below, "COMMA") if piece.below else []
    if re.fullmatch("oo|inf|infinity|[0-9]+", joined_on) and not indices:
        indices = [[made("NUMBER", joined_on, piece) if joined_on.isdigit() else made("CONSTANT", "oo", piece)]]
    elif joined_on:
        return None
    is_later = len(piece.above) == 1 and piece.above[0].is_a("OPEN", "(") and not piece.above[0].scripts
    if (kind := _COUNTS.get((letter, len(indices), is_later))) is None or not all(indices):
        return None
    indices += [list(piece.above[0].inside)] if is_later else []
    if has_letters_after(pieces, place):  # as in V_{n,k}(\theta)
        whole, scripts = [pieces[place], pieces[place + 1].base], pieces[place + 1].scripts

        def read(reader: Reader) -> Expr:
            is_the_models = reader.notation.parameters is not None and _are_parameters(reader, whole[1].inside)
            return kind(*map(reader.read_pieces, indices)) if is_the_models else named_quantity(reader.spelling(whole))

        return [deferred(whole, read)._replace(scripts=scripts)], place + 2
    value = deferred([pieces[place]], lambda reader: kind(*map(reader.read_pieces, indices)))
    return [value._replace(scripts=() if is_later else piece.power)], place + 1


def summary(pieces: Pieces, place: int) -> Found:
    """A probability or a moment. One that speaks of anything but the model's counts is only a name."""
    head = unwrapped(pieces[place])
    name = _SYNONYMS.get(head.value, head.value)
    if head.type not in ("NAME", "SUMMARY") or name not in _SUMMARIES or place + 1 == len(pieces):
        return None
    bracket = pieces[place + 1]
    if bracket.is_a("OPEN", "(", "[", r"\{") and bracket.close:
        inside, scripts = visible(bracket.inside), bracket.scripts
    elif head.is_a("SUMMARY") and count(pieces, place + 1):
        inside, scripts = [bracket], ()
    else:
        return None
    is_listed = bracket.value == "(" and any(piece.is_a("COMMA") for piece in inside)
    if (head.value == "p" and not any(x.is_a("RELATION") for x in inside)) or (
        head.value == "V" and (is_listed or head.below)
    ):
        return None
    if scripts and (bracket.below or any(piece.is_a("SIGN") for piece in inside)):
        raise Misread("is this inside the mean or probability before it? Add brackets", scripts[0][0].start)
    whole = [pieces[place], bracket.base if scripts else bracket]

    def read(reader: Reader) -> Expr:
        try:
            if not head.above and _are_parameters(reader, head.below):
                return _summary(reader, name, inside)
        except (Misread, GibbsError) as error:
            if isinstance(error, TooLarge) or getattr(error, "kind", None) is TooLarge:
                raise
        return named_quantity(reader.spelling(whole))

    return [deferred(whole, read)._replace(scripts=scripts)], place + 2


def _are_parameters(reader: Reader, pieces: Sequence[Piece]) -> bool:
    """Whether a list only recalls the model's parameters. In P_{alpha, 0} it may change them."""
    letters = LETTERS if reader.notation.parameters is None else reader.notation.parameters
    return all(not item or spelled(item) in letters for item in split(pieces, "COMMA"))


def _summary(reader: Reader, name: str, inside: Pieces) -> Expr:
    subject, *condition = split(inside, "MID")
    items = split(subject, "COMMA")
    if len(condition) > 1 or (name != "P" and len(items) != 1 + (name == "Cov")):
        raise GibbsError("this is not a probability or a moment")
    if condition and (known := reader.notation.parameters) is not None:
        lone = (item for item in split(condition[0], "COMMA") if len(item) == 1 and not item[0].scripts)
        if names_in(piece for (piece,) in lone if piece.is_a("NAME")) - {*known, *names_in(subject), "n"}:
            raise GibbsError("this is given letters that are not the model's, such as those of a prior")
    operands = [_event(reader, subject)] if name == "P" else [reader.read_pieces(item) for item in items]
    parts = [*operands, _event(reader, condition[0], is_given=True) if condition else S.true]
    indices = {str(x) for part in parts for each in part.atoms(counts.Count) for x in each.free_symbols}
    letters = {each.name for part in parts for each in part.atoms(sympy.Symbol, AppliedUndef)} - indices
    unknown = (x for x in letters if x[0].isupper() and x not in reader.settled and x != "V")
    if any(unknown) or not all(operand.has(counts.Count) for operand in operands):
        raise GibbsError("a capital letter may be another random variable")
    return _SUMMARIES[name](*parts)


def _event(reader: Reader, pieces: Pieces, is_given: bool = False) -> Any:
    events: list[Any] = []
    if is_given:
        pieces, size = _without_sample(reader, pieces)
        events += [counts.GivenSample(reader.read_pieces(size))] if size else []
    for item in filter(None, split(pieces, "COMMA", "AND", "WORDS")):
        is_parameter = is_given and len(item) == 1 and item[0].is_a("NAME") and re.fullmatch("[a-z]+", spelled(item))
        events += [] if is_parameter else _relations(reader, item)
    if not events and not is_given:
        raise GibbsError("an event is needed")
    return joined(sympy.And, events) if events else S.true


def _relations(reader: Reader, item: Pieces) -> Iterator[Any]:
    first, *rest = item
    rest = rest[1:] if rest and rest[0].is_a("RELATION", "=") else rest
    if first.is_a("NAME", "X") and first.below and rest and _NEW.fullmatch(reader.spelling(rest)):
        yield counts.is_new(reader.read_pieces(first.below))
        return
    if first.is_a("NAME", "X") and first.below and len(rest) == 2 and rest[0].is_a("UNREAD", r"\notin"):
        others, size = _without_sample(reader, list(rest[1].inside))
        if size and not others and add(reader.read_pieces(size), S.One) == reader.read_pieces(first.below):
            yield counts.is_new(reader.read_pieces(first.below))
            return
    signs = [piece.value for piece in item if piece.is_a("RELATION")]
    if not signs or set(signs) - set(RELATIONS):
        raise GibbsError("an event is needed")
    for sign, sides in zip(signs, pairwise(map(reader.read_pieces, split(item, "RELATION"))), strict=True):
        if not any(side.has(counts.Count) for side in sides):
            raise GibbsError("this event is not about the model's counts")
        yield RELATIONS[sign](*sides, evaluate=False)


def _without_sample(reader: Reader, pieces: Pieces) -> tuple[Pieces, Pieces]:
    r"""The condition without its X_1, \dots, X_n, X_{1:n}, bold X_n or n_1, \dots, n_k; and that n."""
    if len(pieces) == 1 and pieces[0].is_a("OPEN", "(") and not pieces[0].scripts:
        pieces = list(pieces[0].inside)
    if re.fullmatch(r"n _ 1 , (n _ 2 , )?\.\.\. , n _ k", spelled(pieces)):
        return [], [pieces[0].base]
    places = [i for i, piece in enumerate(pieces) if piece.is_a("NAME", "X") or _BOLD_X.match(reader.spelling([piece]))]
    run = pieces[places[0] : places[-1] + 1] if places else []
    size: Pieces = []
    if len(run) == 1 and spelled(run[0].below[:2]) == "1 :":
        size = run[0].below[2:]
    elif len(run) == 1 and (run[0].above or not run[0].is_a("NAME")):
        size = run[0].below or (run[0].above if run[0].above and run[0].above[0].is_a("OPEN", "(") else [])
    elif re.fullmatch(r"X _ 1 (, )?(X _ 2 (, )?)?\.\.\. (, )?X _ [^X,=]+", spelled(run)):
        size = run[-1].below
    return (pieces[: places[0]] + pieces[places[-1] + 1 :], size) if size else (pieces, [])


def partition_chance(pieces: Pieces, place: int) -> Found:
    r"""p(n_1, \dots, n_k), where one block may be larger by 1, and more blocks may follow."""
    head = pieces[place]
    if not head.is_a("NAME", "p", "Pi") or place + 1 == len(pieces) or not pieces[place + 1].is_a("OPEN", "("):
        return None
    bracket = pieces[place + 1]
    items = split(bracket.inside, "COMMA")
    is_listed = len(items) > 1 or (len(bracket.inside) == 1 and not bracket.scripts)
    scripts = [item for script in (head.below, head.above) if script for item in split(script, "COMMA")]
    are_sizes = all(names_in(item) and (spelled(item) in LETTERS or not names_in(item) & LETTERS) for item in scripts)
    if not (is_listed and all(items) and are_sizes) or (scripts and len(items) == 1):
        return None
    whole = [head, bracket.base]

    def read(reader: Reader) -> Expr:
        with suppress(Misread):
            letters = [item for item in scripts if spelled(item) in LETTERS]
            if all(_are_parameters(reader, item) for item in letters) and (chance := _chance(reader, items)):
                return chance
        return named_quantity(reader.spelling(whole))

    return [deferred(whole, read)._replace(scripts=bracket.scripts)], place + 2


def _chance(reader: Reader, items: list[Pieces]) -> Expr | None:
    dots = [i for i, item in enumerate(items) if spelled(item) == "..."]
    if not dots:
        return counts.PartitionChance(extra=[reader.read_pieces(item) for item in items])
    letter = items[0][0].value
    entries: dict[int, Expr] = {}
    enlarged, end = [], len(items)
    for i, (entry, *rest) in enumerate(items):
        if entry.is_a("NAME", letter) and entry.below and not entry.above and spelled(rest) in ("", "+ 1"):
            entries[i] = reader.read_pieces(entry.below)
            enlarged += [entries[i]] if rest else []
        elif i not in dots:
            end = i
            break
    are_neighbours = all(add(entries[i + 1], negate(entries[i])) == 1 for i in entries if i + 1 in entries)
    if entries.get(0) != 1 or end <= dots[-1] + 1 or len(enlarged) > 1 or not are_neighbours:
        return None
    if letter != "n" and str(entries[end - 1]) == "n":  # p(m_1, ..., m_n) is of multiplicities, or of the data
        return None
    extra = [reader.read_pieces(item) for item in items[end:]]
    return counts.PartitionChance(letter, entries[end - 1], enlarged[0] if enlarged else 0, extra)


SPELLINGS = (summary, partition_chance, count)
