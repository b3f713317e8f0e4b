"""The name of a probability, a mean or an estimator, as a side of an equation."""

import re

from ..source import Misread
from .tokens import Token

_START = re.compile(
    r"""\s*(?: \\?Pr(?![A-Za-z])
          | \{?\\(?:math\w+|operatorname|text\w*|rm|bf|sf)\s*\{?\s*(?:Pr?|Prob|E|Var|Cov)(?![A-Za-z])
          | \\mathbb\s*\{?V | \\(?:wide)?hat\s*\{?\s*[A-Z]\}?[_^] | (?:Var|Cov)(?![A-Za-z])
          | (?:[PEp]|\\Pi) (?:_\{[^=|()]*?\}|_\w)? (?:\^\{\(\w\)\})? \s* (?:\\left|\\[bB]igg?l?)? (?:[(\[]|\\\{)
            (?=[^)\]]*(?:[A-Z|=]|\\(?:mid|l?dots|bf|Xi)))
          | [PEV] \s* (?:\\left|\\[bB]igg?l?)? \[)""",
    re.VERBOSE,
)
_TRAILING = re.compile(r"(?:[\s&:~]|\\[\\,;! ]){1,20}\Z")  # the layout before an equals sign


def quantity(text: str, start: int, is_first: bool) -> Token | None:
    """A side such as Pr(K_m = j | K_n = k) as one token, if one starts here.

    The first side reaches to its equals sign. A later one ends with its bracket, so that nothing after it is lost.
    """
    if not _START.match(text, start):
        return None
    depth, is_applied = 0, False
    for position in range(start, len(text)):
        sign = text[position]
        is_applied |= not depth and (sign in "([" or text[position - 1 : position + 1] == r"\{")
        depth += (sign in "([{") - (sign in ")]}")
        if not depth and (sign == "=" if is_first else is_applied):
            end = position + (not is_first)
            return Token("QUANTITY", _TRAILING.sub("", text[start:end]), start, end)
    if is_first:
        raise Misread("a probability or a mean can only be a whole side of an equation: give its formula", start)
    return None
