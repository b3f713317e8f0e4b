r"""The clauses of a display, and the conditions among them: n \ge 1, k = 1, \dots, n, x \in (0, 1), n \to \infty."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..scanning.pieces import Piece, Pieces, called, flat, made, spelled, split
from ..source import Misread

_SEPARATORS = ("COMMA", "BREAK", "WORDS")
_ELEMENTARY = {"abs", "floor", "ceiling", "min", "max", "mod", "sqrt", "log", "exp"}
# Each set of numbers, with whether they are whole, and their lower bound. Not every author has 0 in N.
_SETS = {
    **dict.fromkeys(["N", "N _ +", "N ^ +", "N ^ *", "N _ > 0", "Z _ +", "Z ^ +", "Z _ > 0"], (True, ">=", "1")),
    **dict.fromkeys(["N _ 0", "Z _ >= 0", "N _ >= 0"], (True, ">=", "0")),
    **dict.fromkeys(["R _ +", "R ^ +", "R _ > 0"], (False, ">", "0")),
    "R _ >= 0": (False, ">=", "0"),
    r"N \cup \{ 0 \}": (True, ">=", "0"),
    **dict.fromkeys(["even", "odd"], (True, "", "")),
    "Z": (True, "", ""),
    "R": (False, "", ""),
}


class Clause(NamedTuple):
    """A relation, with the `letters` that are listed before it and the `values` that are listed after it."""

    pieces: Pieces
    words: str  # such as "for all", before it
    letters: list[Pieces]
    values: list[Pieces]

    @property
    def signs(self) -> list[str]:
        return [piece.value for piece in self.pieces if piece.is_a("RELATION")]

    @property
    def sides(self) -> list[Pieces]:
        return split(self.pieces, "RELATION")

    @property
    def growing(self) -> str:
        """The n of n -> oo."""
        is_growth = self.signs == ["->"] and spelled(self.sides[1]) in ("oo", "+ oo") and len(self.sides[0]) == 1
        return self.pieces[0].value if is_growth and self.pieces[0].is_a("NAME") and not self.pieces[0].scripts else ""

    @property
    def is_range(self) -> bool:
        return bool(self.values or self.signs == ["in"])

    @property
    def subjects(self) -> list[Pieces]:
        return [*self.letters, self.sides[0]]

    @property
    def is_elementary(self) -> bool:
        """Whether it has no sum, factorial or special function."""
        tokens = list(flat(self.pieces))
        has_function = any(token.type == "FUNCTION" and token.value not in _ELEMENTARY for token in tokens)
        is_big = any(token.type in ("BIG", "BANG", "INTEGRAL", "HYPER", "SUMMARY") for token in tokens)
        is_coefficient = any(token.value in ("choose", "brack", "brace", "atop") for token in tokens)
        is_scripted = any(piece.is_a("OPEN") and piece.below for piece in self.pieces)
        return not (has_function or is_big or is_coefficient or is_scripted)


def clauses_of(pieces: Pieces) -> list[Clause]:
    clauses: list[Clause] = []
    letters: list[Pieces] = []
    words = ""
    for separator, run in _runs(pieces):
        if separator and separator.is_a("WORDS"):
            words, letters = words if separator.value == "and" and words else separator.value, []
        is_listed = separator and separator.is_a("COMMA", ",") and clauses and not words and not letters
        if not run:
            continue
        if any(piece.type in ("RELATION", "APPROX") for piece in run):
            clause = Clause(run, words, letters, [])
            clauses.append(_with_commas(clause) if clauses or words else clause)
            words, letters = "", []
        elif is_listed and _goes_on(clauses[-1], run):
            clauses[-1].values.append(run)
        elif len(run) == 1 and run[0].type in ("NAME", "DOTS") and len(pieces) > 1:
            letters.append(run)
        elif clauses or words or letters:
            raise _stray(run)
        else:
            clauses.append(Clause(run, "", [], []))
    if letters and not words:
        raise _stray(letters[0])
    return clauses


def _with_commas(clause: Clause) -> Clause:
    """k = 1..n is the range k = 1, ..., n, and no product."""
    if not re.fullmatch(r"\w+ = \w+ \.\.\. [^.=]+", spelled(clause.pieces)):
        return clause
    return clause._replace(pieces=clause.pieces[:3], values=[clause.pieces[3:4], clause.pieces[4:]])


def last_run(pieces: Pieces) -> Pieces:
    return split(pieces, *_SEPARATORS)[-1]


def without_last_run(pieces: Pieces) -> Pieces:
    rest = pieces[: len(pieces) - len(last_run(pieces))]
    while rest and rest[-1].type in _SEPARATORS:
        rest.pop()
    return rest


def _stray(run: Pieces) -> Misread:
    unread = next((token for token in flat(run) if token.cause), None)
    cause = "this is neither a claim nor a condition: a condition must be an inequality, such as 1 <= k <= n"
    return Misread(unread.cause, unread.start) if unread else Misread(cause, run[0].start)


def _runs(pieces: Pieces) -> Iterator[tuple[Piece | None, Pieces]]:
    """Each run with the separator before it. Round brackets around a closing condition are dropped."""
    separators = [None, *(piece for piece in pieces if piece.type in _SEPARATORS)]
    for separator, run in zip(separators, split(pieces, *_SEPARATORS), strict=True):
        has_relation = run and run[-1].is_a("OPEN", "(") and any(x.is_a("RELATION") for x in run[-1].inside)
        if has_relation and not run[-1].scripts and (len(run) == 1 or not _takes_a_condition(run[-2])):
            yield separator, run[:-1]
            yield from _runs([made("WORDS", "for", run[-1]), *run[-1].inside])
        else:
            yield separator, run


def _takes_a_condition(piece: Piece) -> bool:
    is_function = piece.type in ("FUNCTION", "SUMMARY", "UNREAD", "SUB", "RELATION")
    return is_function or piece.is_a("NAME", "P", "E", "p", "r", "Pr", "Prob", "Var", "Cov", "I", "V")


def _goes_on(clause: Clause, run: Pieces) -> bool:
    """Whether a run is one more value of k = 1, 2, ..., n. After its last one, a letter starts the next clause."""
    is_open = "..." not in map(spelled, clause.values[-2:-1])
    is_lone = len(clause.sides[0]) == 1 and clause.pieces[0].is_a("NAME")
    is_letter = len(run) == 1 and run[0].is_a("NAME") and not clause.values
    return clause.signs == ["="] and is_lone and is_open and not is_letter


def as_listed(clause: Clause) -> list[Pieces] | None:
    """The values of k = 1, ..., n, of k in {1, ..., n} and of k in [n]."""
    if clause.signs == ["="] and clause.values:
        return [clause.sides[1], *clause.values]
    where = clause.sides[-1]
    if clause.signs != ["in"] or len(where) != 1 or where[0].scripts:
        return None
    items = split(where[0].inside, "COMMA")
    if where[0].is_a("OPEN", "[") and len(items) == 1:
        return [[made("NUMBER", "1", where[0])], [made("DOTS", "...", where[0])], *items]
    return items if where[0].is_a("OPEN", r"\{") or where[0].is_a("BEGIN") else None


def kind_of_numbers(clause: Clause) -> str:
    """The word integer or real, if the clause says that of its subjects."""
    if as_listed(clause) or "integer" in clause.words:
        return "integer"
    if "real" in clause.words:
        return "real"
    where = spelled(clause.sides[-1]) if clause.signs == ["in"] else ""
    return "" if not where else "integer" if _SETS.get(where, [False])[0] else "real"


def inequalities(clause: Clause) -> Iterator[Pieces]:
    """A clause that lists no values, as chains of inequalities: one for each of its subjects."""
    at, where = clause.pieces[0], clause.sides[-1]
    if clause.letters and len(clause.signs) > 1:
        raise Misread("which letters does this bound? Bound each apart", at.start)
    for subject in (each for each in clause.subjects if spelled(each) != "..."):
        if "in" not in clause.signs:
            yield [*subject, *clause.pieces[len(clause.sides[0]) :]]
        elif spelled(where) in ("even", "odd"):
            remainder = called("mod", [subject, [made("NUMBER", "2", at)]], at)
            yield [*remainder, made("RELATION", "=", at), made("NUMBER", str(int(spelled(where) == "odd")), at)]
        elif len(clause.signs) == 1 and spelled(where) in _SETS:
            _, sign, least = _SETS[spelled(where)]
            yield from [[*subject, made("RELATION", sign, at), made("NUMBER", least, at)]] if sign else []
        else:
            yield from _interval(subject, where, at)


def _interval(subject: Pieces, where: Pieces, at: Piece) -> Iterator[Pieces]:
    is_bracket = len(where) == 1 and where[0].is_a("OPEN", "(", "[") and not where[0].scripts
    ends = split(where[0].inside, "COMMA") if is_bracket else []
    if len(ends) != 2 or not where[0].close:
        raise Misread("this set is not known: write a range, an interval or an inequality", at.start)
    low, high = ("<" if bracket in "()" else "<=" for bracket in (where[0].value, where[0].close.value))
    if spelled(ends[0]) != "- oo":
        yield [*ends[0], made("RELATION", low, at), *subject]
    if spelled(ends[1]) not in ("oo", "+ oo"):
        yield [*subject, made("RELATION", high, at), *ends[1]]


def ranges_in_cases(pieces: Pieces, place: int) -> tuple[Pieces, int] | None:
    r"""The cases, with each condition such as x \in (0, 1) or k = 1, \dots, n written as inequalities."""
    cases = pieces[place]
    if not cases.is_a("CASES"):
        return None
    inside: Pieces = []
    for row in filter(None, split(cases.inside, "ROW")):
        condition = split(row, "COLUMN")[-1]
        if len(condition) < len(row) and any(x.is_a("RELATION", "in") or x.is_a("DOTS") for x in condition):
            listed = clauses_of([made("COMMA", ",", x) if x.is_a("AND") else x for x in condition])
            chains = [chain for clause in listed for chain in _bounds(clause)]
            row = row[: -len(condition)] + [x for chain in chains for x in (made("AND", "and", cases), *chain)][1:]
        inside += [*row, made("ROW", "", row[-1])]
    return [cases._replace(inside=tuple(inside))], place + 1


def _bounds(clause: Clause) -> list[Pieces]:
    """The inequalities of one case. A list must go up in steps of 1, and its letter is taken to be whole."""
    at, values = clause.pieces[0], as_listed(clause)
    if values is None:
        return list(inequalities(clause))
    if not re.fullmatch(
        r"(0 , 1( , 2)?|1 , 2( , 3)?|2 , 3|[^,]+) , \.\.\.( , [^,]+)?", " , ".join(map(spelled, values))
    ):
        raise Misread("write this case's range as k = 1, \\dots, n, or as an inequality", at.start)
    below = made("RELATION", "<=", at)
    last = [] if spelled(values[-1]) == "..." else [below, *values[-1]]
    return [[*values[0], below, *subject, *last] for subject in clause.subjects]


def subscripts_of(pieces: Pieces) -> set[str]:
    return {token.value for piece in pieces if piece.is_a("NAME") for token in flat(piece.below)}
