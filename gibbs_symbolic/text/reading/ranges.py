"""The indices and limits under and over the sign of a sum, a product or a limit."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, cast

from sympy import Add, Expr, Mul, S

from ...errors import GibbsError
from ..algebra import add
from ..known_functions import call, limit, over_range
from ..source import Misread
from .reader import Reader
from .trees import Node, items, kind, opener, scripts, start, unbraced

Range = tuple[Expr, Expr, Expr]  # the index, and its first and last value
_SIDES = {"->": "+-", "↓": "+", "↑": "-"}
_TRIANGLES = ("binomial", "stirling", "stirling2", "lah", "eulerian")
_MOST_INDICES = 4  # under one sign: each is a level of nesting


class Scope(NamedTuple):
    """What a sign binds. `reader` reads its term, `is_bound` finds its variables, and `total` puts it on the term."""

    reader: Reader
    is_bound: Callable[[Expr], bool]
    total: Callable[[Expr], Expr]


def scope(reader: Reader, sign: Node) -> Scope:
    name = str(sign.children[0])
    if name == "parts":  # partitions.py has put a scope in the place of the subscript
        return cast(Scope, reader.read(sign.children[2]))
    below, above = scripts(sign.children)
    if name == "sum" and reader.notation.in_document and above is None and kind(unbraced(below or sign)) == "NAME":
        index = reader.read(unbraced(below))
        inner = replace(reader, indices=[*reader.indices, index])
        return Scope(inner, lambda factor: factor.has(index), lambda term: _over_a_row(term, index))
    limits = [_approach(reader, sign)] if name == "limit" else _ranges(reader, sign)
    indices = [index for index, _, _ in limits]

    def total(term: Expr) -> Expr:
        for each in reversed(limits):
            term = limit(term, *each) if name == "limit" else over_range(name, term, *each)
        return term

    inner = replace(reader, indices=[*reader.indices, *indices])
    return Scope(inner, lambda factor: not factor.free_symbols.isdisjoint(indices), total)


def _over_a_row(term: Expr, k: Expr) -> Expr:
    """A sum over every k, where a binomial coefficient or a Stirling number is 0 unless 0 <= k <= n."""
    for factor in Mul.make_args(term):
        factor = factor.base if factor.is_Pow and factor.exp.is_positive else factor
        if type(factor).__name__ in _TRIANGLES and factor.args[1] == k and not factor.args[0].has(k):
            return over_range("sum", term, k, S.Zero, factor.args[0])
    raise GibbsError("give both limits of this sum, as in \\sum_{k=0}^{n}")


def _approach(reader: Reader, sign: Node) -> tuple[Expr, Expr, str]:
    """The variable of a limit, its point and its side."""
    below, above = scripts(sign.children)
    node = sign if below is None or above is not None or len(sign.children) > 3 else unbraced(below)
    if kind(node) == "NAME" and node in ("n", "m", "N"):
        return reader.read(node), S.Infinity, "+-"
    if kind(node) in ("relation", "arrow") and len(node.children) == 3 and node.children[1] in _SIDES:
        return reader.read(node.children[0]), reader.limit(node.children[2]), _SIDES[node.children[1]]
    raise Misread("say what tends to what, as in \\lim_{n\\to\\infty}", start(sign))


def _ranges(reader: Reader, sign: Node) -> list[Range]:
    """The ranges, outermost first: from k=a and b, i,j=a and b, k>=a, a<=k<=b, or a<=i<j<=b."""
    below, above = scripts(sign.children)
    *others, last = [None] if below is None else items(below)
    if last is not None and kind(last) == "relation" and all(kind(child) != "BANG" for child in sign.children):
        sides, signs = last.children[::2], [str(part) for part in last.children[1::2]]
        if len(others) < _MOST_INDICES and ((signs == ["="] and above is not None) or signs in ([">="], [">"])):
            if signs == [">"] and above is None and kind(sides[1]) == "NAME":
                cause = "does this run to infinity, or over pairs? Give both limits, as in \\sum_{j=i+1}^{n}"
                raise Misread(cause, start(sign))
            low = _moved(reader.limit(sides[1]), signs[0], 1)
            return [(reader.read(index), low, _upper(reader, sides[0], above)) for index in [*others, sides[0]]]
        if set(signs) <= {">", ">="}:
            sides, signs = sides[::-1], [part.replace(">", "<") for part in reversed(signs)]
        if 1 < len(signs) <= _MOST_INDICES + 1 and set(signs) <= {"<", "<="} and above is None and not others:
            return _chain([reader.limit(side) for side in sides], signs)
    raise Misread("give both limits, as in \\sum_{k=0}^{n}, \\sum_{0\\le k\\le n} or \\sum_{k\\ge 0}", start(sign))


def _upper(reader: Reader, index: Node, above: Node | None) -> Expr:
    if above is None:
        return S.Infinity
    node = unbraced(above)
    if kind(node) == "relation" and node.children[:-1] == [index, "="]:
        return reader.limit(node.children[-1])
    if opener(node) == "[" and len(node.children) == 3:  # a limit is whole, so [n/2] is the whole part
        return call("floor", [reader.read(node.children[1])])
    return reader.argument(above) if kind(above) == "NUMBER" else reader.limit(above)


def _chain(sides: list[Expr], signs: list[str]) -> list[Range]:
    """In a <= i < j <= b, j runs from a to b, and inside it i runs from a to j-1, which is empty at first."""
    low = _moved(sides[0], signs[0], 1)
    links = zip(sides[1:-1], signs[1:], sides[2:], strict=True)
    return [(index, low, _moved(high, sign, -1)) for index, sign, high in links][::-1]


def _moved(end: Expr, sign: str, step: int) -> Expr:
    """The nearest whole number that an inequality allows: above the limit if the step is 1, and else below."""
    if sign == "=" or end in (S.Infinity, -S.Infinity):
        return end
    is_strict = sign in ("<", ">")
    if not all(term.as_coeff_Mul()[0].is_Integer for term in Add.make_args(end)):
        end = call("floor" if is_strict == (step > 0) else "ceiling", [end])
    return add(end, S(step)) if is_strict else end
