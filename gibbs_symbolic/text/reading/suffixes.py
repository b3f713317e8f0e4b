"""Subscripts, superscripts and factorial signs: (x)_n, x^{\\underline{n}}, S_{n,k}^{-1,-\\alpha}, V_{n,k}, n!."""

from sympy import Expr, S
from sympy.core.function import AppliedUndef

from ...errors import GibbsError
from ..algebra import add, negate, power
from ..chains import named_quantity
from ..known_functions import RIVAL_MEANINGS, call, double_factorial, unknown_function
from ..source import Misread, ParseError, UnknownNotation
from ..writing.plain_printing import whole_text
from .reader import Reader
from .trees import Node, is_bare_call, items, kind, opener, scripts, start, unbraced

FACTORIAL_OF_POWER = "is this the factorial of the power or of its exponent? Add brackets"
_DIRECTIONS = {"↑": "rising", "↓": "falling", "overline": "rising", "underline": "falling"}


def read(reader: Reader, node: Node) -> Expr:
    base, *marks = node.children
    if is_bare_call(base):
        raise Misread("is this inside the function before it? Add brackets", start(marks[0]))
    bangs = [position for position, mark in enumerate(marks) if kind(mark) == "BANG"]
    if len(bangs) > 2 or (bangs and bangs[-1] > bangs[0] + 1):
        raise Misread("a factorial of a factorial needs brackets", start(marks[bangs[-1]]))
    if not bangs:
        return _scripted(reader, base, *scripts(marks))
    below, above = scripts(marks[: bangs[0]])
    if above is not None:
        raise Misread(FACTORIAL_OF_POWER, start(marks[bangs[0]]))
    value = _scripted(reader, base, below, None)
    value = call("factorial", [value]) if len(bangs) == 1 else double_factorial(value)
    below, above = scripts(marks[bangs[-1] :])
    if below is not None:
        raise Misread("a subscript was not expected after a factorial", start(below))
    return _raised(reader, value, above)


def _scripted(reader: Reader, base: Node, below: Node | None, above: Node | None) -> Expr:
    inner = unbraced(base)
    if kind(base) == "group" and kind(inner) == "product":
        raise GibbsError("braces do not show in print, so this is ambiguous: use round brackets")
    if below is None:
        return _raised(reader, reader.operand(base), above)
    if kind(inner) == "NAME":
        return _subscripted_name(reader, str(inner), below, above)
    if stacked := _stirling_stack(inner):
        return _raised(reader, _r_stirling(reader, *stacked, below), above)
    if opener(inner) not in ("(", "["):
        raise Misread("a subscript can follow only a letter, or a bracket as in (x)_n", start(below))
    return _raised(reader, _factorial_power(reader, inner, below), above)


def _stirling_stack(node: Node) -> tuple[str, Node, Node] | None:
    """If a node is two lines in braces or in square brackets: which of those, and the lines."""
    inner = unbraced(node.children[1]) if opener(node) else node
    if kind(inner) not in ("infix", "command") or len(inner.children) != 3:
        return None
    command, n, k = inner.children if kind(inner) == "command" else (inner.children[i] for i in (1, 0, 2))
    name = {("[", "atop"): "brack", (r"\{", "atop"): "brace"}.get(
        (opener(node), command), "" if opener(node) else command
    )
    return (name, n, k) if name in ("brack", "brace") else None


def _r_stirling(reader: Reader, name: str, top: Node, bottom: Node, below: Node) -> Expr:
    """Broder's numbers, in which the first r of the n elements are in different blocks or cycles."""
    n, k, r = reader.read(top), reader.read(bottom), reader.argument(below)
    if any(symbol.name in ("q", "p") for symbol in r.free_symbols):
        raise Misread(
            "this could be a q-analogue or an r-Stirling number: for the latter use another letter", start(below)
        )
    n, k = add(n, negate(r)), add(k, negate(r))
    return (
        call("connection", [n, k, S.Zero, S.One, r]) if name == "brace" else call("stirling", [n, k, S.Zero, negate(r)])
    )


def _with_arrow(reader: Reader, x: Expr, script: Node) -> Expr:
    """The count, and then perhaps the step, stand around the arrow."""
    (arrow,) = (child for child in script.children if kind(child) == "ARROW")
    return call(_DIRECTIONS[arrow], [x, *(reader.read(child) for child in script.children if child is not arrow)])


def _factorial_power(reader: Reader, bracket: Node, below: Node) -> Expr:
    x, index = reader.read(bracket), unbraced(below)
    if kind(index) == "arrow":
        return _with_arrow(reader, x, index)
    if opener(bracket) == "[":
        raise GibbsError("authors use [x]_n both for rising and for falling factorials: write (x)_{n\\uparrow}")
    if opener(index) == "[":
        return call("falling", [x, reader.read(index)])
    return call("falling" if reader.notation.falling else "rising", [x, reader.argument(below)])


def _raised(reader: Reader, base: Expr, above: Node | None) -> Expr:
    if above is None:
        return base
    script = unbraced(above)
    if kind(script) == "arrow":
        return _with_arrow(reader, base, script)
    if kind(script) == "command" and script.children[0] in ("overline", "underline"):
        return call(_DIRECTIONS[script.children[0]], [base, reader.argument(script.children[1])])
    inner = kind(unbraced(script.children[1])) if opener(script) in ("(", "[") else "infix"
    if inner != "infix" and (inner in ("NAME", "NUMBER") or not base.is_number):
        raise Misread(
            "a bracketed superscript could be a power or a factorial power: write x^{n} or (x)_{n\\uparrow}",
            start(script),
            UnknownNotation if base.is_Symbol or isinstance(base, AppliedUndef) else ParseError,
        )
    return power(base, reader.argument(above))


def _subscripted_name(reader: Reader, name: str, below: Node, above: Node | None) -> Expr:
    listed = items(below)
    if len(listed) == 1 and name != "H" and _are_run_together(listed[0]):
        if name not in ("V", "delta") or len(listed[0].children) > 2:
            cause = "is this a product, several indices or a word? Use \\cdot, commas or \\mathrm"
            raise Misread(cause, start(listed[0]))
        listed = listed[0].children
    if len(listed) > 1:
        return _array(reader, name, [reader.read(item) for item in listed], above)
    if above is not None and (name == "C" or (name == "S" and kind(unbraced(above)) != "NUMBER")):
        cause = f"authors use {name} with two scripts for different numbers: name it, or bracket a power"
        raise Misread(cause, start(above), UnknownNotation)
    script, index = listed[0], reader.argument(below)
    if name == "H":
        if above is not None and opener(unbraced(above)) == "(":
            return call("harmonic", [index, reader.read(above)])
        value = call("harmonic", [index])
    elif opener(script) in ("(", "["):
        value = call(
            "falling" if reader.notation.falling or opener(script) == "[" else "rising", [reader.symbol(name), index]
        )
    elif kind(script) in ("NAME", "NUMBER") and "." not in script and index not in reader.indices:
        value = reader.symbol(f"{name}_{script}")
    else:
        value = unknown_function(name, [index], **reader.kind_of_entries(name))
    return _raised(reader, value, above)


def _are_run_together(script: Node) -> bool:
    """Whether a subscript is like nk or n0, and not like 2n."""
    kinds = [kind(child) for child in script.children] if kind(script) == "product" else []
    return kinds[:1] == ["NAME"] and set(kinds) <= {"NAME", "NUMBER"}


def _array(reader: Reader, name: str, indices: list[Expr], above: Node | None) -> Expr:
    """A letter with several subscripts, whose superscripts are parameters."""
    listed = [] if above is None else items(above)
    if name == "C" and listed and kind(listed[0]) != "NUMBER" and len(indices) == 2:
        return call("factorial_coefficient", [*indices, *map(reader.read, listed)])
    if name == "S" and len(listed) > 1 and len(indices) == 2:
        eta, beta, *shift = map(reader.read, listed)
        if eta != -1:
            if shift:
                raise GibbsError("a non-central Stirling number must have -1 as its first superscript")
            return call("connection", [*indices, eta, beta])
        return call("lah", [*indices, *shift]) if beta == 1 else call("stirling", [*indices, negate(beta), *shift])
    if name in RIVAL_MEANINGS and reader.notation.allows_names:
        return named_quantity(f"{name}_{{{','.join(map(whole_text, indices))}}}")
    value = call("kroneckerdelta", indices) if name == "delta" else unknown_function(name, indices)
    if above is not None and kind(unbraced(above)) != "NUMBER":
        raise Misread("is this superscript a label or a power? For a power, add brackets", start(above))
    return _raised(reader, value, above)
