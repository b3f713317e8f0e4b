"""How the name of a probability, a mean or an estimator starts."""

import re

_START = re.compile(
    r"""\s*(?: \\?Pr(?![A-Za-z])
          | \{?\\(?:math\w+|operatorname|text\w*|rm|bf|sf)\s*\{?\s*(?:Pr?|Prob|E|Var|Cov)(?![A-Za-z])
          | \\mathbb\s*\{?V | \\(?:wide)?hat\s*\{?\s*[A-Z]\}?[_^] | (?:Var|Cov)(?![A-Za-z])
          | (?:[PEp]|\\Pi) (?:_\{[^=|()]*?\}|_\w)? (?:\^\{\(\w\)\})? \s* (?:\\left|\\[bB]igg?l?)? (?:[(\[]|\\\{)
            (?=[^)\]]*(?:[A-Z|=]|\\(?:mid|l?dots|bf|Xi)))
          | [PEV] \s* (?:\\left|\\[bB]igg?l?)? \[)""",
    re.VERBOSE,
)


def names_quantity(text: str, start: int) -> bool:
    """Whether a name such as Pr(K_m = j | K_n = k) starts here."""
    return bool(_START.match(text, start))
