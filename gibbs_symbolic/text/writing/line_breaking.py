r"""Breaking a formula in LaTeX into rows. Widths are estimates, in characters of half an em, and err on the wide side.

A row ends at a relation if it can, then at a plus or a minus, and then between factors. Brackets, fractions and cases
are opened only when they are too wide for a row of their own.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"\\(?:begin|end)\{[a-z]+\}|\\(?:left|right)(?![a-z])(?:\\[A-Za-z]+|\\?.)|\\[A-Za-z]+|\\.|\d+|:=|.", re.S
)
_RELATIONS = {
    "=",
    ":=",
    "<",
    ">",
    *(f"\\{name}" for name in ["le", "leq", "ge", "geq", "ne", "neq", "sim", "to", "mid"]),
}
_FRACTIONS = {r"\frac", r"\binom"}
_FONTS = {
    f"\\{name}"
    for name in ["mathrm", "mathit", "mathcal", "mathscr", "mathbb", "operatorname", "text", "hat", "tilde", "sqrt"]
}
_WITH_LIMITS = {r"\sum", r"\prod", r"\lim"}
_WIDTHS = {
    **dict.fromkeys(_RELATIONS, 2.8),
    **dict.fromkeys([r"\sum", r"\prod", r"\int", r"\lim", r"\log", r"\exp", r"\sin", r"\cos", ":="], 3.4),
    **dict.fromkeys(["+", "-", r"\times", r"\cdots", r"\dots", r"\ldots"], 2.5),
    **dict.fromkeys([*"mw", r"\cdot"], 1.8),
    **dict.fromkeys([*"ijl!,;.|'()[]", r"\,", "\\ "], 0.85),
    **{r"\quad": 2.0, r"\qquad": 4.0, r"\infty": 2.0, r"\bmod": 5.0, " ": 0.0},
}
NARROWEST = 30
_SCRIPT = 0.8  # the size of a subscript's letters
_INDENT = 5.0  # a quad, and a multiplication sign
_DIGITS = 40  # in one row of a number that needs several


class _Item(NamedTuple):
    """A token with its arguments, or a group with its `inner` items; and then its scripts."""

    text: str
    width: float
    head: str
    inner: tuple[list["_Item"], ...] = ()
    closing: str = ""
    scripts: str = ""


class _Piece(NamedTuple):
    """What stays in one row. A break before it has a `cost`, and starts the new row with the `sign`."""

    text: str
    width: float
    cost: float
    sign: str = ""


def _width(items: list[_Item]) -> float:
    return sum(item.width for item in items)


def _text(items: list[_Item]) -> str:
    return "".join(item.text for item in items)


def _items(tokens: list[str]) -> list[_Item]:
    """Take items off the end of the reversed tokens, up to a closing one."""
    items: list[_Item] = []
    while tokens and not re.match(r"}|\\end\{|\\right(?![a-z])", tokens[-1]):
        items.append(_with_scripts(_item(tokens), tokens))
    return items


def _item(tokens: list[str]) -> _Item:
    head = tokens.pop() if tokens else ""
    if re.match(r"{|\\begin\{|\\left(?![a-z])", head):
        inner, closing = _items(tokens), tokens.pop() if tokens else ""
        rows = [_split(row, "&") for row in _split(inner, r"\\")]
        columns = (max(_width(row[i]) for row in rows if i < len(row)) for i in range(max(map(len, rows))))
        is_tall = any(sign in _text(inner) for sign in (r"\frac", r"\binom", r"\sum", r"\prod", r"\int", "^"))
        edges = 0 if head == "{" else 5.5 if "begin" in head else 3.6 if is_tall else 2.1
        return _Item(head + _text(inner) + closing, sum(columns) + edges, head, (inner,), closing)
    if head in _FRACTIONS or head in _FONTS or head == r"\substack":
        parts = [_item(tokens) for _ in range(1 + (head in _FRACTIONS))]
        width = max(part.width for part in parts) + {r"\frac": 0.6, r"\binom": 3.2, r"\sqrt": 2.2}.get(head, 0.2)
        width += 0.7 * parts[0].text.count(" ") * (head == r"\text")
        return _Item(head + _text(parts), width, head, tuple(part.inner[0] if part.inner else [part] for part in parts))
    plain = len(head) if head.isdigit() else 1.7 if head.lstrip("\\")[:1].isupper() else 1.2
    return _Item(head, _WIDTHS.get(head, plain), head)


def _with_scripts(item: _Item, tokens: list[str]) -> _Item:
    scripts, widest = "", 0.0
    while tokens and tokens[-1] in ("_", "^"):
        mark, script = tokens.pop(), _item(tokens)
        gaps = sum(sign in "+-=" for sign in script.text)  # A script has no space round its signs.
        scripts, widest = scripts + mark + script.text, max(widest, _SCRIPT * (script.width - 0.8 * gaps) + 0.2)
    width = max(item.width, widest + 0.4) if item.head in _WITH_LIMITS else item.width + widest
    return item._replace(text=item.text + scripts, width=width, scripts=scripts)


def _split(items: list[_Item], mark: str) -> list[list[_Item]]:
    parts: list[list[_Item]] = [[]]
    for item in items:
        if item.head == mark:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def _in_brackets(items: list[_Item], scripts: str = "") -> _Item:
    text = rf"\left({_text(items)}\right){scripts}"
    return _Item(text, _width(items) + 3.6 + 2.5 * bool(scripts), r"\left(", (items,), r"\right)", scripts)


def _as_product(fraction: _Item, room: float) -> list[_Item]:
    """The top times the reciprocal of the bottom."""
    top, bottom = fraction.inner
    is_product = not any(item.head in ("+", "-", r"\int", *_WITH_LIMITS) for item in top)
    factors = [] if _text(top) == "1" else top if is_product else [_in_brackets(top)]
    dot = [_Item(text, _WIDTHS[text], text) for text in (" ", r"\cdot", " ") if factors]
    if _width(bottom) + 1 > room:
        return [*factors, *dot, _in_brackets(bottom, "^{-1}")]
    return [_Item(rf"\frac{{1}}{{{_text(bottom)}}}", _width(bottom) + 0.6, r"\frac"), *dot, *factors]


def _narrow_cases(cases: _Item, room: float) -> _Piece:
    """Each value is broken by itself, and ends in the row of its condition."""
    rows = [_split(row, "&") for row in _split(cases.inner[0], r"\\")]
    share = max(room - 6 - max(_width(row[-1]) for row in rows), room / 2)
    cells = (
        " & ".join(
            stacked(_rows(part, width), "[b]") for part, width in zip(row, (share, room - 6 - share), strict=False)
        )
        for row in rows
    )
    return _Piece(rf"{cases.head} " + r" \\ ".join(cells) + f" {cases.closing}{cases.scripts}", room, 0)


def _opened(item: _Item, room: float, depth: int) -> list[_Piece]:
    if item.width > room and item.head.startswith(r"\left"):
        opening = _Piece(item.head.replace(r"\left", r"\biggl") + " ", 1.6, 0)
        first, *rest = _pieces(item.inner[0], room - 4, depth + 1)
        closing = item.closing.replace(r"\right", r" \biggr") + item.scripts
        outside = max(item.width - _width(item.inner[0]) - 0.5, 1.6)
        return [opening, first._replace(cost=float("inf")), *rest, _Piece(closing, outside, float("inf"))]
    if item.width > room and item.head == r"\frac" and item.inner:
        return list(_pieces(_as_product(item, room), room, depth))
    if item.width > room and item.head == r"\begin{cases}":
        return [_narrow_cases(item, room)]
    if item.width > room and item.text.isdigit():  # A backslash marks a number that goes on, as in computer algebra.
        runs = [item.text[i : i + _DIGITS] for i in range(0, len(item.text), _DIGITS)]
        return [_Piece(run + r"\backslash " * (i + 1 < len(runs)), _DIGITS + 1, -1) for i, run in enumerate(runs)]
    return [_Piece(item.text, item.width, 0)]


def _pieces(items: list[_Item], room: float, depth: int) -> Iterator[_Piece]:
    before, gap, in_conditions = "", "", False
    for item in items:
        if item.head == " ":
            gap = " "
            continue
        follows_sign = not before or before in (*_RELATIONS, "+", "-", r"\cdot", r"\int", r"\qquad", *_WITH_LIMITS)
        cost, sign = float("inf"), ""
        if item.head in _RELATIONS or item.head == r"\qquad":
            cost = 0 if item.head == r"\qquad" else 9 if in_conditions else 1
            in_conditions |= item.head == r"\qquad"
        elif follows_sign:
            cost, sign = (6, "{}") if before and before not in _WITH_LIMITS else (cost, "")
        elif item.head in ("+", "-"):
            cost, sign = 2, "{}"
        elif before == ",":
            cost = 2
        elif gap and item.head != r"\," and before != r"\,":
            cost, sign = 4, "" if item.head == r"\cdot" else r"\times "
        first, *rest = _opened(item, room, depth)
        yield first._replace(text=gap + first.text, cost=cost + 3 * depth, sign=sign)
        yield from rest
        before, gap = item.head, ""


def _rows(items: list[_Item], width: float) -> list[str]:
    """Each row ends at the cheapest break that fits, where a short row costs more."""
    if _width(items) <= width:
        return [_text(items).strip()]
    pieces, rows = list(_pieces(items, width - _INDENT, 0)), list[str]()
    while pieces:
        used, end, best = _INDENT * bool(rows), len(pieces), float("inf")
        for i, piece in enumerate(pieces):
            if i and (cost := piece.cost + 6 * (1 - used / width) ** 2) < best:
                end, best = i, cost - 100 * (piece.cost < 0)
            used += piece.width
            if used > width and best < float("inf"):
                break
        else:
            end = len(pieces)
        row, pieces = pieces[:end], pieces[end:]
        text = "".join(piece.text for piece in row).strip()
        rows.append(rf"\quad {row[0].sign}{text}" if rows else text)
    return rows


def rows_of(formula: str, width: float) -> list[str]:
    """The formula in rows of about this many characters. A part that cannot be broken may be wider."""
    tokens = _TOKEN.findall(formula)[::-1]
    items = _items(tokens)
    return [formula] if tokens else _rows(items, width)


def stacked(rows: list[str], position: str = "") -> str:
    """The rows as one formula."""
    if len(rows) == 1:
        return rows[0]
    return rf"\begin{{aligned}}{position} & " + r" \\ & ".join(rows) + r" \end{aligned}"
