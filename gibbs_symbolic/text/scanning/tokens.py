"""What both notations do with their tokens: match brackets, and tell a function's call from a product."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import TooLarge
from ..names import could_name_function
from ..source import Misread, UnknownNotation

# Formulas in papers nest about 25 rules deep. SymPy's printers reach Python's recursion limit at about 100.
MAX_DEPTH = 64
DERIVATIVE = "this could be a derivative or an integral: write one in full, as in diff(x^2, x) or \\frac{d}{dx} x^2"
DOTS = r"\.\.\.?|[…⋯]"
# The words that may stand between a claim and its conditions.
LINKING_WORDS = "for|all|every|each|any|if|when|whenever|where|with|provided|that|as|and"
# Tokens that the grammar does not have, each with what to say if no other spelling takes it.
CAUSES = {
    "APPROX": "an approximation claims nothing that can be checked: write an identity, a limit or an O()",
    "BREAK": "a second statement seems to start here: give one at a time",
    "DIFFERENTIAL": DERIVATIVE,
    "MID": "this bar is never closed, and it is not the condition of a probability or a mean",
    "SET": "a set of numbers can only be the range of a letter, as in n \\in \\mathbb{N}",
    "SUMMARY": "a probability or a mean needs brackets around what it is of",
    "WORDS": "words cannot be part of a formula: leave them out, and give conditions apart",
}
NUMBER = r"(?:[0-9]+\.[0-9]+|\.[0-9]+|[0-9]+)"
OPENERS = {"OPEN", "BEGIN", "CASES"}
CLOSERS = {"CLOSE", "END", "ENDCASES"}
OPERAND_ENDS = {"NUMBER", "NAME", "CONSTANT", "BANG", "DEFERRED", "UNREAD", "SET", *CLOSERS}
_PARTNERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "|": "|", "⌊": "⌋", "⌈": "⌉", "⟨": "⟩", "cases": "cases"}

# Signs that are written alike in both notations.
SIGNS = {
    "+": ("SIGN", "+"),
    **dict.fromkeys("-−–", ("SIGN", "-")),
    **dict.fromkeys("*×·⋅", ("TIMES", "*")),
    **dict.fromkeys(["=", "==", ":=", "=:", "≔"], ("RELATION", "=")),
    **dict.fromkeys(["<=", "≤"], ("RELATION", "<=")),
    **dict.fromkeys([">=", "≥"], ("RELATION", ">=")),
    **{sign: ("RELATION", sign) for sign in "<>"},
    **{sign: ("OPEN", sign) for sign in "([⌊⌈⟨"},
    **{sign: ("CLOSE", sign) for sign in ")]⌋⌉⟩"},
    **{sign: ("COMMA", sign) for sign in ",;"},
    **{sign: ("ARROW", sign) for sign in "↑↓"},
    **dict.fromkeys(["->", "→"], ("RELATION", "->")),
    **dict.fromkeys("≈∝", ("APPROX", "≈")),
    "∼": ("RELATION", "~"),
    "∈": ("RELATION", "in"),
    "{": ("BEGIN", "{"),
    "}": ("END", "}"),
    "|": ("BAR", "|"),
    "≠": ("RELATION", "!="),
    "**": ("POWER", "**"),
    "/": ("SLASH", "/"),
    "!": ("BANG", "!"),
    "_": ("SUB", "_"),
    "∞": ("CONSTANT", "oo"),
    "Γ": ("FUNCTION", "gamma"),
}


class Token(NamedTuple):
    """A token: its terminal in the grammar, its usual spelling, and where it stands in the text.

    One with a `cause` is an error, unless a definition or some other spelling takes it. It `is_notation` if it is
    only a name that nothing has defined.
    """

    type: str
    value: str
    start: int
    end: int
    cause: str = ""
    is_notation: bool = False


def token_of(terminal: str, value: str, start: int, end: int) -> Token:
    return Token(terminal, value, start, end, CAUSES.get(terminal, ""), terminal in ("MID", "SUMMARY"))


def unread(fault: Misread, text: str, start: int, end: int) -> Token:
    value = re.sub(r"[\s{}]", "", text[start:end])
    return Token("UNREAD", value, fault.position, end, fault.cause, fault.kind is UnknownNotation)


def with_bars_paired(tokens: list[Token]) -> list[Token]:
    """Each bar opens or closes an absolute value. One that is alone in its brackets, as in P(A | B), is `MID`."""
    opened: list[int] = []
    for i, token in enumerate(tokens):
        if token.type == "BAR":
            closes = opened and tokens[opened[-1]].value == "|" and tokens[i - 1].type in OPERAND_ENDS
            token = tokens[i] = token._replace(type="CLOSE" if closes else "OPEN")
        if token.type in OPENERS:
            opened.append(i)
        elif token.type in CLOSERS:
            while opened and tokens[opened[-1]].value == "|" and token.value != "|":
                bar = opened.pop()
                tokens[bar] = token_of("MID", *tokens[bar][1:4])
            del opened[-1:]
    return tokens


def name_token(name: str, start: int, end: int) -> Token:
    return Token("CONSTANT" if name in ("pi", "EulerGamma") else "NAME", name, start, end)


def with_calls_marked(tokens: list[Token]) -> list[Token]:
    """The tokens with their brackets checked, and with each name that is called marked as a function."""
    lists = _brackets_with_commas(tokens)
    variables = {token.value for i, token in enumerate(tokens) if token.type == "NAME" and not _is_called(tokens, i)}
    parts = set(_names_of_parts(tokens))
    tokens = list(tokens)
    for i, token in enumerate(tokens):
        if token[:2] == ("CONSTANT", "pi") and _is_called(tokens, i) and _could_be_function(tokens, i, {"pi"}):
            cause = "is this a function? For a product with the constant, drop the brackets"
            raise Misread(cause, token.start, UnknownNotation)
        if token.type != "NAME" or not _is_called(tokens, i) or (i and tokens[i - 1].type in ("SUB", "SUP")):
            continue
        if token.value == "zeta" and "zeta" not in variables:
            tokens[i] = token._replace(type="FUNCTION")
        elif i + 1 in lists or token.value in parts:
            tokens[i] = token._replace(type="FUNCTION", value=f"?{token.value}")
        elif token.value == "psi" and "psi" not in variables:
            tokens[i] = token._replace(type="FUNCTION", value="digamma")
        elif token.value.endswith("_prime") and _could_be_function(tokens, i, variables):
            raise Misread(f"{DERIVATIVE}; for a product, put a multiplication sign before the bracket", token.start)
        elif _could_be_function(tokens, i, variables):
            cause = f"{token.value}(...) is not a known function; for a product, write {token.value}*(...)"
            raise Misread(cause, token.start, UnknownNotation)
    return tokens


def _names_of_parts(tokens: list[Token]) -> Iterator[str]:
    """The c of each sum_compositions(f, c, n, k), in which c(i) is a call."""
    awaited: list[bool] = []  # for each open bracket, whether its first comma comes before such a name
    for before, token, after in zip(tokens[:1] + tokens, tokens, tokens[1:], strict=False):
        if token.type in OPENERS:
            awaited.append(before.type == "FUNCTION" and before.value.startswith("sum_"))
        elif token.type in CLOSERS:
            awaited.pop()
        elif token.type == "COMMA" and awaited and awaited[-1]:
            awaited[-1] = False
            yield after.value


def _is_called(tokens: list[Token], i: int) -> bool:
    return i + 1 < len(tokens) and tokens[i + 1][:2] == ("OPEN", "(")


def _could_be_function(tokens: list[Token], i: int, variables: set[str]) -> bool:
    """n(n+1) and x(x)_n are products. But a(n), f(n+1) and binomal(n) may well be calls."""
    name = tokens[i].value
    close, after = ([token.type for token in tokens[i + 3 : i + 5]] + ["", ""])[:2]
    if close == "CLOSE":
        return after != "SUB"
    return name not in variables and could_name_function(name)


def _brackets_with_commas(tokens: list[Token]) -> set[int]:
    opened: list[int] = []
    lists = set()
    for i, token in enumerate(tokens):
        if token.type in OPENERS:
            opened.append(i)
            if len(opened) > MAX_DEPTH:
                raise too_deep(token.start)
        elif token.type in CLOSERS:
            if not opened or _PARTNERS[tokens[opened.pop()].value] != token.value:
                raise Misread("this bracket does not match an opening one", token.start)
        elif token.type == "COMMA" and opened:
            lists.add(opened[-1])
    if opened:
        raise Misread("this bracket is never closed", tokens[opened[-1]].start)
    return lists


def too_deep(position: int) -> Misread:
    return Misread(f"the formula is nested too deeply: the limit is {MAX_DEPTH} levels", position, TooLarge)
