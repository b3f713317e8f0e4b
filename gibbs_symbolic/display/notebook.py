"""Models, posteriors and laws as Markdown. Showing one must be quick, so only small tables are worked out."""

import re
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..arithmetic import decimal_text
from ..errors import GibbsError
from ..notation import Notation
from ..text import latex

_MOST_ROWS = 12
_MOST_CHARACTERS = 40  # of a fraction in a table


def model_markdown(model: Any) -> str:
    """The model, and its weights if they have a short formula."""
    n, k = sympy.symbols("n k", integer=True, positive=True)
    name = _text(model.label)
    try:
        weight = model.weight(n, k)
    except GibbsError:
        return name
    is_opaque = isinstance(weight, AppliedUndef) or any(
        hasattr(part, "enclose") and not isinstance(part, Notation) for part in weight.atoms(sympy.Function)
    )
    if is_opaque or len(weight.args) > _MOST_ROWS:
        return name
    return f"{name}, with the weights\n\n$$V_{{n,k}} = {latex(weight)}$$"


def posterior_markdown(posterior: Any) -> str:
    known = "only these totals are known" if posterior.histogram is None else "the size of every block is known"
    sizes = f"$n = {latex(posterior.n)}$ individuals of $k = {latex(posterior.k)}$ species"
    return f"{_text(posterior.model.label)}, given {sizes}; {known}"


def law_markdown(law: Any) -> str:
    if law.low == law.high:
        return f"{_text(law.name[0].upper() + law.name[1:])}: equal to ${latex(law.low)}$ with probability 1"
    heading = rf"Law of {_text(law.name)}, on ${latex(law.low)}, \ldots, {latex(law.high)}$"
    if not (isinstance(law.low, int) and isinstance(law.high, int) and law.high < _MOST_ROWS):
        return heading
    try:
        rows = [f"| {x} | {_chance(chance)} |" for x, chance in law.table().items() if chance.is_Rational]
    except GibbsError:
        return heading
    is_whole = len(rows) > law.high - law.low
    return "\n".join([heading, "", "| value | probability |", "| ---: | :--- |", *rows]) if is_whole else heading


def _chance(chance: sympy.Rational) -> str:
    exact, decimal = latex(chance), decimal_text(chance, 6)
    return decimal if len(exact) > _MOST_CHARACTERS else f"{decimal} (${exact}$)"


def _text(words: str) -> str:
    """Text that neither Markdown, HTML nor MathJax takes for markup, since it may hold a user's names."""
    return re.sub(r"[\\`*_\[\]<>&|~$#\n]", lambda sign: f"<span>&#{ord(sign[0])};</span>", words)
