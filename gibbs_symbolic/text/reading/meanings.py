"""What each rule and terminal of the grammar means, as a SymPy expression. `MEANINGS`, at the end, lists them."""

from collections.abc import Iterable

import gmpy2
import sympy
from sympy import Expr, S

from ...errors import GibbsError
from ..algebra import add, joined, multiply, negate, power, reciprocal
from ..chains import named_quantity
from ..known_functions import call, unknown_function
from ..source import Misread
from . import binders, dots, factors, suffixes
from .reader import Reader
from .trees import Node, contents, end, is_argument_list, kind, opener, start, unbraced

_BRACKET_FUNCTIONS = {"|": "abs", "⌊": "floor", "⌈": "ceiling"}
_STACKS = {"(": "choose", "[": "brack", r"\{": "brace", "⟨": "angle"}


def _name(reader: Reader, token: Node) -> Expr:
    if reader.symbol(str(token)) not in reader.indices and (index := _index_in(str(token), reader.indices)):
        raise GibbsError(f"does {token} vary with {index}? If so, write one letter with its subscript, as in a_{index}")
    return S.Exp1 if token == "e" and reader.e_is_euler else reader.symbol(str(token))


def _constant(reader: Reader, token: Node) -> Expr:
    if token == "oo":
        raise GibbsError("infinity can only be a limit of a sum or product, or a whole side or case")
    return {"pi": S.Pi, "e": S.Exp1, "EulerGamma": S.EulerGamma}[token]


def _number(reader: Reader, token: Node) -> Expr:
    digits, _, exponent = token.lower().partition("e")
    whole, _, decimals = digits.partition(".")
    mantissa, shift = (sympy.Integer(int(gmpy2.mpz(text, 10))) for text in (whole + decimals, exponent or "0"))
    return multiply(mantissa, power(sympy.Integer(10), shift - len(decimals)))


def _add(reader: Reader, node: Node) -> Expr:
    terms: list[Expr] = []
    negative = False
    closed: set[Expr] = set()
    for child in node.children:
        if kind(child) == "SIGN":
            negative ^= child == "-"
            continue
        if kind(child) == "DOTS":
            terms, negative = [*terms, dots.DOTS], False
            continue
        term = reader.operand(child)
        leaked = (x if x in closed else _index_in(x.name, closed) for x in term.free_symbols)
        if closed and (index := next(filter(None, leaked), None)):
            raise Misread(f"is this {index} inside the sum or product before it? Add brackets", start(child))
        closed |= factors.open_indices(child, term)
        terms.append(negate(term) if negative else term)
        negative = False
    return add(*dots.filled(reader, "sum", terms))


def _suffixed(reader: Reader, node: Node) -> Expr:
    return factors.read(reader, [node]) if factors.is_big(node) else suffixes.read(reader, node)


def _power(reader: Reader, node: Node) -> Expr:
    base, _, exponent = node.children
    last = exponent.children[-1] if kind(exponent) == "exponent" else exponent
    if kind(last) == "suffixed" and kind(last.children[-1]) == "BANG":
        raise Misread(suffixes.FACTORIAL_OF_POWER, end(last) - 1)
    return power(reader.operand(base), reader.read(exponent))


def _exponent(reader: Reader, node: Node) -> Expr:
    sign, value = node.children
    return negate(reader.read(value)) if sign == "-" else reader.read(value)


def _group(reader: Reader, node: Node) -> Expr:
    if len(node.children) > 3:
        raise Misread("a comma was not expected here", start(node.children[2]))
    return reader.read(node.children[1])


def _bracket(reader: Reader, node: Node) -> Expr:
    inner = unbraced(node.children[1])
    if kind(inner) == "infix" and inner.children[1] == "atop" and opener(node) in _STACKS:
        return _binary(_STACKS[opener(node)], *map(reader.read, inner.children[::2]))
    if opener(node) == "⟨":
        raise GibbsError("angle brackets are read only around two lines, as an Eulerian number; define them otherwise")
    if kind(inner) == "relation" and opener(node) == "[":
        return _indicator(reader, node)
    value = _group(reader, node)
    if opener(node) == "[" and _is_small_quotient(inner, value):
        raise Misread("square brackets here could be the whole part: use \\lfloor, or round brackets", start(node))
    return call(_BRACKET_FUNCTIONS[opener(node)], [value]) if opener(node) in _BRACKET_FUNCTIONS else value


def _indicator(reader: Reader, node: Node) -> Expr:
    """1 if the conditions in these brackets hold, and else 0."""
    while len(contents(node)) == 1 and kind(contents(node)[0]) in ("group", "bracket"):
        node = contents(node)[0]
    relations = [relation for part in contents(node) for relation in reader.relations(part)]
    if len(relations) == 1 and isinstance(relations[0], sympy.Eq):
        return call("kroneckerdelta", list(relations[0].args))
    return sympy.Piecewise((S.One, joined(sympy.And, relations)), (S.Zero, S.true), evaluate=False)


def _infix(reader: Reader, node: Node) -> Expr:
    above, command, below = node.children
    if command in ("mod", "min", "max") and "add" in (kind(above), kind(below)):
        raise GibbsError("put brackets around a sum beside \\bmod, \\wedge or \\vee")
    return _binary(command, reader.read(above), reader.read(below))


def _command(reader: Reader, node: Node) -> Expr:
    command, *arguments = node.children
    if command in ("overline", "underline"):
        raise GibbsError(f"\\{command} is read only as a whole superscript, as in x^{{\\{command}{{n}}}}")
    values = [_fraction_part(reader, part) if command == "frac" else reader.argument(part) for part in arguments]
    return call("sqrt", values) if command == "sqrt" else _binary(command, *values)


def _fraction_part(reader: Reader, node: Node) -> Expr:
    """What is above or below a fraction's line. A number there is a factor of the whole fraction."""
    inner = unbraced(node)
    return factors.read(reader, inner.children, distribute=False) if kind(inner) == "product" else reader.argument(node)


def _call(reader: Reader, node: Node) -> Expr:
    name, *raised, argument = node.children
    if name == "indicator" and not raised and kind(argument) in ("group", "bracket"):
        return _indicator(reader, argument)
    if name == "indicator":
        raise GibbsError("an indicator needs its condition, as in \\mathbb{1}\\{k \\le n\\}")
    listed = contents(unbraced(argument)) if is_argument_list(argument) else [argument]
    if raised and name in binders.CALLS:
        raise GibbsError("put the power after the bracket")
    if not is_argument_list(argument) and name not in ("log", "exp"):
        raise Misread("a function's arguments need brackets", start(argument))
    if name in binders.CALLS:
        return binders.CALLS[name](reader, str(name), listed)
    values = [reader.read(item) for item in listed]
    value = unknown_function(name[1:], values) if name.startswith("?") else call(name, values)
    if not raised:
        return value
    exponent = reader.argument(raised[1])
    if exponent == -1 or opener(unbraced(raised[1])):
        raise GibbsError("this could be a power, an inverse or a derivative: put the power after the bracket")
    return power(value, exponent)


def _cases(reader: Reader, node: Node) -> Expr:
    rows = [row.children for row in node.children if kind(row) == "case"]
    pairs = [(reader.limit(row[0]), _condition(reader, row)) for row in rows]
    return sympy.Piecewise(*pairs, evaluate=False)


def _condition(reader: Reader, row: list[Node]) -> sympy.Basic:
    either = next((part for part in row if kind(part) == "either"), None)
    if either is None:
        return S.true
    options = [[r for part in both.children[::2] for r in reader.relations(part)] for both in either.children[::2]]
    return joined(sympy.Or, [joined(sympy.And, relations) for relations in options])


def _index_in(name: str, indices: Iterable[Expr]) -> Expr | None:
    """The index that is a subscript in a name such as rate_i."""
    return next((index for index in indices if f"_{index}_" in f"{name}_"), None)


def _is_small_quotient(node: Node, value: Expr) -> bool:
    """Whether a node is like n/2 or (n-1)/3."""
    terms = [term.as_coeff_Mul() for term in sympy.Add.make_args(value)] if kind(node) != "add" else []
    is_linear = all(rest.is_Symbol or rest == 1 for _, rest in terms)
    return is_linear and any(rest.is_Symbol and not factor.is_Integer for factor, rest in terms)


def _binary(command: str, above: Expr, below: Expr) -> Expr:
    match command:
        case "frac":
            return multiply(above, reciprocal(below))
        case "root":
            return power(below, reciprocal(above))
        case "choose":
            return call("binomial", [above, below])
        case "brack":
            return call("stirling", [above, below, S.Zero])
        case "brace":
            return call("stirling2", [above, below])
        case "angle":
            return call("eulerian", [above, below])
        case "mod" | "min" | "max":
            return call(command, [above, below])
    raise GibbsError("two stacked lines need brackets around them, as in a binomial coefficient")


MEANINGS = {
    "QUANTITY": lambda reader, token: named_quantity(str(token)),
    "DEFERRED": lambda reader, token: token.value.read(reader),
    "NAME": _name,
    "CONSTANT": _constant,
    "NUMBER": _number,
    "add": _add,
    "product": lambda reader, node: factors.read(reader, node.children),
    "suffixed": _suffixed,
    "power": _power,
    "exponent": _exponent,
    "group": _group,
    "bracket": _bracket,
    "infix": _infix,
    "command": _command,
    "call": _call,
    "cases": _cases,
}
