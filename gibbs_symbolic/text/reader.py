"""The meaning of a parse tree, as a SymPy expression. Products and scripts have files of their own."""

from collections.abc import Iterable, Mapping

import gmpy2
import sympy
from sympy import Expr, S

from ..errors import GibbsError, TooLarge
from . import products, suffixes
from .algebra import add, multiply, negate, power, reciprocal
from .chains import named_quantity
from .functions import call, over_range, unknown_function
from .sequences import entry_of, kind_of
from .source import Misread, ParseError
from .trees import Node, contents, end, is_argument_list, kind, opener, start, unbraced

_RELATIONS = {"=": sympy.Eq, "!=": sympy.Ne, "<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge}
_BRACKET_FUNCTIONS = {"|": "abs", "⌊": "floor", "⌈": "ceiling"}
_STACKS = {"(": "choose", "[": "brack", r"\{": "brace"}
_OUT_OF_PLACE = {
    "relation": "an equation or inequality cannot stand inside a formula",
    "arrow": "an arrow belongs in the subscript of a bracket, as in (x)_{n\\uparrow}",
    "BIG": "a sum or product needs its limits, as in \\sum_{k=0}^{n}",
}


class Reader:
    def __init__(self, symbols: Mapping[str, sympy.Symbol], falling: bool, e_is_euler: bool) -> None:
        self.symbols = symbols
        self.falling = falling
        self.e_is_euler = e_is_euler
        self.indices: list[Expr] = []  # of the sums and products around the node being read

    def read(self, node: Node) -> Expr:
        if kind(node) in _OUT_OF_PLACE:
            raise Misread(_OUT_OF_PLACE[kind(node)], start(node))
        try:
            return getattr(self, f"_{kind(node).lower()}")(node)
        except GibbsError as error:
            raise Misread(str(error), start(node), TooLarge if isinstance(error, TooLarge) else ParseError) from None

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
        sides = self.sides(node)
        return [_RELATIONS[sign](*sides[i : i + 2], evaluate=False) for i, sign in enumerate(node.children[1::2])]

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

    def _name(self, token: Node) -> Expr:
        if self.symbol(str(token)) not in self.indices and (index := _index_in(str(token), self.indices)):
            raise GibbsError(
                f"does {token} vary with {index}? If so, write one letter with its subscript, as in a_{index}"
            )
        return S.Exp1 if token == "e" and self.e_is_euler else self.symbol(str(token))

    def _quantity(self, token: Node) -> Expr:
        return named_quantity(str(token))

    def _constant(self, token: Node) -> Expr:
        if token == "oo":
            raise GibbsError("infinity can only be a limit of a sum or product, or a whole side or case")
        return {"pi": S.Pi, "e": S.Exp1, "EulerGamma": S.EulerGamma}[token]

    def _number(self, token: Node) -> Expr:
        digits, _, exponent = token.lower().partition("e")
        whole, _, decimals = digits.partition(".")
        mantissa, shift = (sympy.Integer(int(gmpy2.mpz(text, 10))) for text in (whole + decimals, exponent or "0"))
        return multiply(mantissa, power(sympy.Integer(10), shift - len(decimals)))

    def _add(self, node: Node) -> Expr:
        terms, negative = [], False
        closed: set[Expr] = set()
        for child in node.children:
            if kind(child) == "SIGN":
                negative ^= child == "-"
                continue
            term = self.operand(child)
            leaked = (x if x in closed else _index_in(x.name, closed) for x in term.free_symbols)
            if closed and (index := next(filter(None, leaked), None)):
                raise Misread(f"is this {index} inside the sum or product before it? Add brackets", start(child))
            closed |= products.open_indices(child, term)
            terms.append(negate(term) if negative else term)
            negative = False
        return add(*terms)

    def _product(self, node: Node) -> Expr:
        return products.read(self, node.children)

    def _suffixed(self, node: Node) -> Expr:
        return products.read(self, [node]) if products.is_big(node) else suffixes.read(self, node)

    def _power(self, node: Node) -> Expr:
        base, _, exponent = node.children
        last = exponent.children[-1] if kind(exponent) == "exponent" else exponent
        if kind(last) == "suffixed" and kind(last.children[-1]) == "BANG":
            raise Misread(suffixes.FACTORIAL_OF_POWER, end(last) - 1)
        return power(self.operand(base), self.read(exponent))

    def _exponent(self, node: Node) -> Expr:
        sign, value = node.children
        return negate(self.read(value)) if sign == "-" else self.read(value)

    def _group(self, node: Node) -> Expr:
        if len(node.children) > 3:
            raise Misread("a comma was not expected here", start(node.children[2]))
        return self.read(node.children[1])

    def _bracket(self, node: Node) -> Expr:
        inner = unbraced(node.children[1])
        if kind(inner) == "infix" and inner.children[1] == "atop" and opener(node) in _STACKS:
            return _binary(_STACKS[opener(node)], *map(self.read, inner.children[::2]))
        if kind(inner) == "relation" and opener(node) == "[":
            return self._indicator(node)
        value = self._group(node)
        if opener(node) == "[" and _is_small_quotient(inner, value):
            raise Misread("square brackets here could be the whole part: use \\lfloor, or round brackets", start(node))
        return call(_BRACKET_FUNCTIONS[opener(node)], [value]) if opener(node) in _BRACKET_FUNCTIONS else value

    def _indicator(self, node: Node) -> Expr:
        """1 if the conditions in these brackets hold, and else 0."""
        while len(contents(node)) == 1 and kind(contents(node)[0]) in ("group", "bracket"):
            node = contents(node)[0]
        relations = [relation for part in contents(node) for relation in self.relations(part)]
        if len(relations) == 1 and isinstance(relations[0], sympy.Eq):
            return call("kroneckerdelta", list(relations[0].args))
        return sympy.Piecewise((S.One, joined(sympy.And, relations)), (S.Zero, S.true), evaluate=False)

    def _infix(self, node: Node) -> Expr:
        above, command, below = node.children
        if command in ("mod", "min", "max") and "add" in (kind(above), kind(below)):
            raise GibbsError("put brackets around a sum beside \\bmod, \\wedge or \\vee")
        return _binary(command, self.read(above), self.read(below))

    def _command(self, node: Node) -> Expr:
        command, *arguments = node.children
        if command in ("overline", "underline"):
            raise GibbsError(f"\\{command} is read only as a whole superscript, as in x^{{\\{command}{{n}}}}")
        values = [(self._half if command == "frac" else self.argument)(argument) for argument in arguments]
        return call("sqrt", values) if command == "sqrt" else _binary(command, *values)

    def _half(self, node: Node) -> Expr:
        """What is above or below a fraction's line. A number there is a factor of the whole fraction."""
        inner = unbraced(node)
        return (
            products.read(self, inner.children, distribute=False) if kind(inner) == "product" else self.argument(node)
        )

    def _call(self, node: Node) -> Expr:
        name, *raised, argument = node.children
        if name == "indicator" and not raised and kind(argument) in ("group", "bracket"):
            return self._indicator(argument)
        if name == "indicator":
            raise GibbsError("an indicator needs its condition, as in \\mathbb{1}\\{k \\le n\\}")
        listed = contents(unbraced(argument)) if is_argument_list(argument) else [argument]
        if not is_argument_list(argument) and name not in ("log", "exp"):
            raise Misread("a function's arguments need brackets", start(argument))
        if name in ("sum", "product"):
            return self._over_range(name, listed)
        values = [self.read(item) for item in listed]
        if name.startswith("S_"):  # Pitman's S_alpha(n, k)
            name, values = "stirling", [*values[:2], self.symbol(name[2:]), *values[2:]]
        value = unknown_function(name[1:], values) if name.startswith("?") else call(name, values)
        if not raised:
            return value
        exponent = self.argument(raised[1])
        if exponent == -1 or opener(unbraced(raised[1])):
            raise GibbsError("this could be a power, an inverse or a derivative: put the power after the bracket")
        return power(value, exponent)

    def _over_range(self, name: str, arguments: list[Node]) -> Expr:
        """sum(f, k, a, b), or Sum(f, (k, a, b), ...) with the innermost range first."""
        term, *rest = arguments
        ranges = [contents(node) for node in rest] if all(opener(node) == "(" for node in rest) else [rest]
        if not ranges or any(len(parts) != 3 for parts in ranges):
            raise GibbsError(f"write {name}(term, k, low, high) or {name}(term, (k, low, high))")
        self.indices += [self.read(parts[0]) for parts in reversed(ranges)]
        value = self.read(term)
        for _, low, high in ranges:
            value = over_range(name, value, self.indices.pop(), self.limit(low), self.limit(high))
        return value

    def _cases(self, node: Node) -> Expr:
        rows = [row.children for row in node.children if kind(row) == "case"]
        pairs = [(self.limit(row[0]), self._condition(row)) for row in rows]
        return sympy.Piecewise(*pairs, evaluate=False)

    def _condition(self, row: list[Node]) -> sympy.Basic:
        either = next((part for part in row if kind(part) == "either"), None)
        if either is None:
            return S.true
        options = [[r for part in both.children[::2] for r in self.relations(part)] for both in either.children[::2]]
        return joined(sympy.Or, [joined(sympy.And, relations) for relations in options])


def joined(operation: type[sympy.Basic], parts: list[sympy.Basic]) -> sympy.Basic:
    return parts[0] if len(parts) == 1 else operation(*parts, evaluate=False)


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
        case "mod" | "min" | "max":
            return call(command, [above, below])
    raise GibbsError("two stacked lines need brackets around them, as in a binomial coefficient")
