"""The name of a probability, a mean or an estimator, which a display gives before its first equals sign."""

import re

from .source import Misread
from .tokens import Word

_START = re.compile(
    r"""\s*(?: \\?Pr(?![A-Za-z])
          | \{?\\(?:math\w+|operatorname|text\w*|rm|bf|sf)\s*\{?\s*(?:Pr?|Prob|E|Var|Cov)(?![A-Za-z])
          | \\mathbb\s*\{?V | \\(?:wide)?hat\s*\{?\s*[A-Z]\}?[_^] | (?:Var|Cov)(?![A-Za-z])
          | (?:[PEp]|\\Pi) (?:_\{[^=|()]*?\}|_\w)? (?:\^\{\(\w\)\})? \s* (?:\\left|\\[bB]igg?l?)? (?:[(\[]|\\\{)
            (?=[^)\]]*(?:[A-Z|=]|\\(?:mid|l?dots|bf|Xi))))""",
    re.VERBOSE,
)


def quantity(text: str, start: int) -> Word | None:
    """A whole left side such as Pr(K_m = j | K_n = k) as one token, if one starts here."""
    if not _START.match(text, start):
        return None
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] in "([{") - (text[position] in ")]}")
        if text[position] == "=" and not depth:
            return Word("QUANTITY", text[start:position].strip("&: \n"), start, position)
    raise Misread("a probability or a mean can only be the left side of an equation: give its formula", start)
