"""Spellings that the grammar would read, but to which authors also give another meaning. Each is refused."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from lark import Tree

from ..names import could_name_operator, is_letter
from ..scanning.tokens import DERIVATIVE
from ..source import Misread, ParseError, UnknownNotation
from .trees import Node, contents, end, items, kind, opener, scripts, start, tokens_of, unbraced

_DIFFERENTIALS = ("d", "D", "delta", "Delta")
_DIFFERENTIAL = re.compile(r"d[0-9]?([A-Za-z]+)(?:_\w+)?")  # dx or d2y, which plain text has as one name
Faults = Iterator[tuple[Node, str]]  # each is a place, and what to write there


@dataclass
class Text:
    """A parsed text. What the names in `known` mean is settled."""

    source: str
    tree: Tree
    is_latex: bool
    falling: bool
    known: Collection[str]

    @cached_property
    def tokens(self) -> list[Node]:
        return tokens_of(self.tree)

    def nodes(self, *kinds: str) -> list[Node]:
        return [node for node in self.tree.iter_subtrees_topdown() if kind(node) in kinds]

    def spelling(self, node: Node) -> str:
        return self.source[start(node) : end(node)]

    def bare(self, name: str) -> list[Node]:
        """Where a name stands with no subscript, unless it is known or is marked as a name by a font."""
        subscripted = {start(base) for base, _ in self.subscripts}
        found = [token for token in self.tokens if kind(token) == "NAME" and token == name]
        is_settled = name in self.known or any("mathit" in self.spelling(token) for token in found)
        return [] if is_settled else [token for token in found if start(token) not in subscripted]

    @cached_property
    def subscripts(self) -> list[tuple[Node, Node]]:
        """Each base with its subscript."""
        found = []
        for node in self.nodes("suffixed"):
            marks = pairwise(node.children[1:])
            found += [(unbraced(node.children[0]), script) for mark, script in marks if kind(mark) == "SUB"]
        return found

    @cached_property
    def raised(self) -> set[int]:
        """The places of the bases that have a superscript."""
        return {start(node) for node in self.nodes("suffixed") if kind(node.children[1]) == "SUP"}

    @property
    def e_is_euler(self) -> bool:
        """Whether e is only ever raised to a power, or stands in a limit or in a bound on a factorial."""
        places = {start(token) for token in self.bare("e")}
        is_bound = any({*node.children[1::2]} - {"="} for node in self.tree.children if kind(node) == "relation") and (
            self.has("BANG", "!") or self.has("BINARY", "choose") or bool(self.nodes("call"))
        )
        is_limit = self.has("RELATION", "~", "->") or self.has("FUNCTION", "limit") or self.has_big_o
        return bool(places) and (places <= self.raised or ((is_bound or is_limit) and not self.has("NAME", "d")))

    @property
    def has_big_o(self) -> bool:
        return any(
            kind(token) == "DEFERRED" and re.match(r"(\\\w+\W*)?O", self.spelling(token)) for token in self.tokens
        )

    def has(self, terminal: str, *values: str) -> bool:
        return any(kind(token) == terminal and token in values for token in self.tokens)


def refuse_ambiguous(text: Text) -> None:
    for check in _CHECKS:
        for node, cause in check(text):
            raise Misread(cause, start(node), UnknownNotation if check in (_functions, _operators) else ParseError)


def _base(node: Node) -> Node:
    node = unbraced(node)
    return unbraced(node.children[0]) if kind(node) in ("suffixed", "power") else node


def _letter(node: Node) -> str:
    """The name under a factor's scripts, or nothing."""
    return str(_base(node)) if kind(_base(node)) == "NAME" else ""


def _factors(node: Node) -> list[Node]:
    """The factors and operators of a product, through any brackets or minus sign around it."""
    node = unbraced(node)
    if opener(node) == "(" or (kind(node) == "add" and len(node.children) == 2):
        return _factors(node.children[1])
    return node.children if kind(node) == "product" else [node]


def _neighbours(factors: list[Node]) -> Iterator[tuple[Node, Node]]:
    """Factors with no operator between them."""
    return (pair for pair in pairwise(factors) if not {*map(kind, pair)} & {"TIMES", "SLASH", "SIGN"})


def _quotients(text: Text) -> Iterator[tuple[Node, list[Node], list[Node]]]:
    """Each fraction, with the factors above and below its line."""
    for node in text.nodes("command", "infix", "product"):
        parts = node.children
        if any(kind(part) in ("BINARY", "INFIX") and part == "frac" for part in parts):
            above, below = (part for part in parts if kind(part) not in ("BINARY", "INFIX"))
            yield node, _factors(above), _factors(below)
        for place in (place for place, part in enumerate(parts) if kind(part) == "SLASH"):
            yield (
                node,
                _factors(parts[place - 1]) + parts[max(place - 3, 0) : place],
                _factors(parts[place + 1]) + parts[place + 2 :][:1],
            )


def _derivatives(text: Text) -> Faults:
    def is_differential(factor: Node) -> bool:
        match = _DIFFERENTIAL.fullmatch(_letter(factor))
        return bool(match and is_letter(match[1]))

    for node, above, below in _quotients(text):
        lower = {_letter(first) for first, second in _neighbours(below) if _letter(first) not in tokens_of(second)}
        lower |= {"d" for factor in below if is_differential(factor)}
        upper = {"d" if is_differential(factor) else _letter(factor) for factor in above}
        for letter in lower.intersection(upper, _DIFFERENTIALS):
            yield node, f"{DERIVATIVE}; if {letter} is a factor, put a multiplication sign after it"
    for node in text.nodes("product"):
        before, letter, last = [node, *node.children][-3:]
        is_apart = end(before) < start(letter) and end(letter) == start(last) and kind(before) != "TIMES"
        if letter == "d" and is_apart and _letter(last) not in ("", *"ijklmnrs"):
            yield letter, f"{DERIVATIVE}; if d is a factor, put a multiplication sign after it"
    for node in text.nodes("call"):
        first, *rest = contents(node.children[-1]) if opener(node.children[-1]) else [node]
        if node.children[0] in ("?d", "?D") and (not rest or rest[0] in tokens_of(first)):
            yield node, DERIVATIVE


def _primes(text: Text) -> Faults:
    """n' is a second variable, and so is y' beside x'. But f' is a derivative, and so is y' beside x."""
    letters = {*"fgFG", "phi", "varphi", "psi"}
    letters |= {"y"} if text.has("NAME", "x") and not text.has("NAME", "x_prime") else set()
    for token in text.tokens:
        letter, prime, _ = token.lstrip("?").partition("_prime")
        if prime and letter in letters and "_prime" not in text.spelling(token).replace("\\_", "_"):
            yield token, f"{DERIVATIVE}; if this is a variable, use another letter"


def _functions(text: Text) -> Faults:
    """A letter that stands only before brackets, as in u(n+1) - u(n-1), is a function."""
    arguments: dict[str, list[Node]] = {}
    for node in text.nodes("product"):
        for first, second in _neighbours(node.children):
            if kind(first) == "NAME" and opener(second) == "(" and "(" not in tokens_of(second)[1:]:
                arguments.setdefault(str(first), []).append(second)
    for name, brackets in arguments.items():
        if len({"".join(tokens_of(each)) for each in brackets}) > 1 and len(brackets) == len(text.bare(name)):
            yield brackets[0], f"is {name} a factor or a function? Write {name}*(...), or a subscript for a sequence"


def _operators(text: Text) -> Faults:
    """D x^2, \\Delta a_k and E[X] are not products."""
    for node in text.nodes("product"):
        for first, second in _neighbours(node.children):
            letter = _letter(first)
            below = scripts(first.children)[0] if kind(first) == "suffixed" else None
            subscript = "" if below is None else str(unbraced(below))
            is_mean = opener(_base(second)) in ("[", r"\{") and (letter in ("E", "P") or first == "V")
            if is_mean or could_name_operator(letter, subscript):
                cause = f"is {letter} a factor, or an operator such as a derivative, a difference or a mean?"
                yield first, f"{cause} For a factor, put a multiplication sign after it"


def _needless_brackets(text: Text) -> Faults:
    """Brackets around one term group nothing, so [x^n], [nt] and \\{x\\} mean something else."""
    for parent in text.nodes("start", "relation", "add", "product"):
        for node in (child for child in parent.children if opener(child) in ("[", r"\{")):
            kinds = set(_outside_exponents(node.children[1]))
            if "NAME" in kinds and not kinds & {"SIGN", "RELATION", "OPEN", "SUB", "BIG", "INFIX", "choose"}:
                yield node, "these brackets could be a coefficient, or a whole or fractional part: use round ones"


def _outside_exponents(node: Node) -> Iterator[str]:
    if not isinstance(node, Tree):
        yield "choose" if node == "choose" else kind(node)
        return
    for before, child in pairwise([node, *node.children]):
        if kind(before) not in ("SUP", "POWER"):
            yield from _outside_exponents(child)


def _logarithms(text: Text) -> Faults:
    for node in text.nodes("suffixed"):
        if kind(node.children[0]) == "call" and node.children[0].children[0] == "log":
            yield node.children[1], "is this inside the logarithm before it? Add brackets"


def _subscripts(text: Text) -> Faults:
    for base, script in text.subscripts:
        if opener(base) == "(" and kind(inner := unbraced(base.children[1])) == "infix" and inner.children[1] == "atop":
            yield script, "a subscript on two stacked lines could be a q-analogue"
        for item in items(script) if kind(base) == "NAME" else ():
            for term in item.children if kind(item) == "add" else [item]:
                first, *rest = term.children if kind(term) == "product" else [term]
                is_pair = first in ("0", "1") or (base in ("V", "delta") and item is term and len(items(script)) == 1)
                if rest and kind(first) == "NUMBER" and kind(rest[0]) == "NAME" and is_pair:
                    yield term, "is this a product, or two indices? Use \\cdot or a comma"
    for node in text.nodes("command", "infix"):
        letters = [_letter(part) for part in _factors(node.children[-1]) if kind(part) == "suffixed"]
        if "choose" in node.children and len(letters) > 1 and letters[0] and len(set(letters)) == 1:
            yield node, "this could be a multinomial coefficient: put commas between its parts"


def _factorial_powers(text: Text) -> Faults:
    """x_{(i)} beside x_i is an order statistic. Of two spellings in one formula, at most one is the falling one."""
    entries = {(str(base), text.spelling(unbraced(script))) for base, script in text.subscripts if kind(base) == "NAME"}
    sequences = {str(base) for base, script in text.subscripts if kind(base) == "NAME" and not opener(unbraced(script))}
    spellings: dict[str, Node] = {}
    for base, script in text.subscripts:
        inner = unbraced(script)
        if kind(base) == "NAME" and opener(inner) and (base, text.spelling(inner.children[1])) in entries:
            yield base, "is this an ordered value or a factorial power? Use another letter, or (x)_{n\\uparrow}"
        if kind(base) == "NAME" and opener(script) == "(" and base != "H" and base in sequences:
            cause = "is this an entry or a factorial power? Write {0}_{{k+1}} in LaTeX, or rising({0}, k+1)"
            yield base, cause.format(base)
        if kind(inner) != "arrow" and bool(opener(base)) != bool(opener(inner) == "(" and base != "H"):
            spellings[opener(inner)] = base
        elif opener(inner) == "[":
            spellings["["] = base
    if text.falling and len(spellings) > 1:
        yield (
            list(spellings.values())[1],
            "which of these spellings is the falling one? Write (x)_{n\\uparrow} or (x)_{n\\downarrow}",
        )


def _base_measures(text: Text) -> Faults:
    """H_0 is a base measure in this field. So are H_1 and H_2 with no sign of harmonic numbers, and H_n beside H."""
    letters = [(base, unbraced(script)) for base, script in text.subscripts if base == "H"]
    orders = {start(node) for node in text.nodes("suffixed") if _letter(node) == "H" and _has_order(node)}
    has_variables = any(kind(token) == "NAME" and token != "H" for token in text.tokens)
    are_few = has_variables and not text.has("BIG", "sum") and all(script in ("1", "2") for _, script in letters)
    has_bare = bool(text.bare("H"))
    for base, script in letters:
        if start(base) not in orders and (script == "0" or are_few or has_bare):
            index = text.spelling(script)
            spelled = rf"\operatorname{{harmonic}}({index})" if text.is_latex else f"harmonic({index})"
            yield base, f"is this a harmonic number or a base measure? Write {spelled}, or another letter, as in G_0"


def _has_order(node: Node) -> bool:
    return any(kind(mark) == "SUP" and opener(unbraced(above)) for mark, above in pairwise(node.children))


def _constants(text: Text) -> Faults:
    """Likely to be Euler's: e beside a series or a logarithm, and gamma beside digamma or a growing logarithm."""
    is_analytic = text.has("FUNCTION", "log", "exp") or text.has("CONSTANT", "oo", "e")
    is_analytic |= any(kind(base) == "BIG" and {">", ">="} & {*tokens_of(script)} for base, script in text.subscripts)
    for name in ("e",) if text.is_latex else ("e", "E"):
        places = text.bare(name)
        is_parameter = text.has("NAME", "d")  # as the fifth of a, b, c, d, e
        if places and is_analytic and not is_parameter and not text.e_is_euler:
            spelled = r"\mathrm{e}, or \mathit{e}" if text.is_latex else "exp(1) or exp(x), or another letter"
            yield places[0], f"is {name} Euler's number or a variable? Write {spelled} for a variable"
    arguments = [token for node in text.nodes("call") for token in tokens_of(node.children[-1])]
    is_asymptotic = text.has("RELATION", "~", "->") or text.has("FUNCTION", "limit") or text.has_big_o
    is_remainder = is_asymptotic and text.has("FUNCTION", "log") and len(text.bare("gamma")) == 1
    if (text.has("FUNCTION", "digamma") or is_remainder) and "gamma" not in arguments:
        spelled = r"\mathit{EulerGamma}" if text.is_latex else "EulerGamma"
        for token in text.bare("gamma"):
            yield token, f"is this Euler's constant or a variable? Write {spelled}, or another letter for a variable"


def _pi(text: Text) -> Faults:
    """In 1 - pi, and in a bound such as pi < 1, the letter is a probability."""
    for node in text.nodes("add", "relation"):
        parts = node.children
        if parts == ["1", "-", "pi"] or parts[-3:] in (["pi", "<", "1"], ["pi", "<=", "1"]):
            yield node, "pi is the constant, 3.14: for a probability, use another letter or a subscript"


def _look_alikes(text: Text) -> Faults:
    """A condition on l would be lost on a formula in ell."""
    for token in (token for token in text.tokens if kind(token) == "NAME" and token not in text.known):
        twin = {"l": "ell", "ell": "l"}.get(token, token[3:] if token.startswith("var") else f"var{token}")
        if twin in text.known and not text.has("NAME", twin):
            yield token, f"is this {token} the {twin} that is given elsewhere? Spell both alike"


def _run_together(text: Text) -> Faults:
    """In plain text, ab beside a and b is their product. The 000 of 1,000 is not a number."""
    names = {*text.known, *(str(token) for token in text.tokens if kind(token) == "NAME")}
    letters = re.compile("|".join(sorted(filter(is_letter, names), key=len, reverse=True)))
    for before, token in pairwise(text.tokens[:1] + text.tokens):
        is_word = kind(token) == "NAME" and not is_letter(token) and token not in text.known and token != "ell"
        if is_word and not text.is_latex and "".join(factors := letters.findall(token)) == token:
            yield token, f"is {token} one name or a product? Write {'*'.join(factors)}, or use another name"
        if kind(before) == "COMMA" and kind(token) == "NUMBER" and re.match("0[0-9]", token):
            yield before, "is this comma inside a number? Write the number without it"


_CHECKS = (
    _derivatives,
    _primes,
    _operators,
    _functions,
    _needless_brackets,
    _logarithms,
    _subscripts,
    _factorial_powers,
    _base_measures,
    _constants,
    _pi,
    _run_together,
    _look_alikes,
)
