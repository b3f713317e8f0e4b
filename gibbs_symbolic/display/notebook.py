"""Models, posteriors and laws as Markdown. Showing one must be quick, so only small tables are worked out."""

import re
import sys
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..arithmetic import decimal_text, to_mpq
from ..arithmetic.digits import brief_parts
from ..errors import GibbsError
from ..notation import Notation
from ..text import latex

_MOST_ROWS = 12
_MOST_BITS = 200  # a fraction of about 60 digits still fits a line


def init_printing() -> None:
    """From now on, show SymPy expressions in this notebook as `latex` writes them. Elsewhere it does nothing."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        for kind in (sympy.Expr, sympy.Rel):
            shell.display_formatter.formatters["text/latex"].for_type(kind, _formula)


def _formula(expr: sympy.Basic) -> str:
    if expr.is_Rational and _is_long(expr):
        _, length = brief_parts(to_mpq(expr))
        return rf"$\displaystyle \approx {sympy.latex(expr.evalf(15))}\quad\text{{({length})}}$"
    return rf"$\displaystyle {sympy.latex(expr) if expr.is_Float else latex(expr)}$"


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
        chances = law.table()
    except GibbsError:
        return heading
    if not all(chance.is_Rational for chance in chances.values()):
        return heading
    rows = [["value", "probability", "exactly"], ["---:", ":---", ":---"]]
    rows += [[str(x), decimal_text(chance, 6), f"${latex(chance)}$"] for x, chance in chances.items()]
    columns = 2 if any(map(_is_long, chances.values())) else 3
    return "\n".join([heading, "", *(f"| {' | '.join(row[:columns])} |" for row in rows)])


def _is_long(number: sympy.Rational) -> bool:
    value = to_mpq(number)
    return bool(max(value.numerator.bit_length(), value.denominator.bit_length()) > _MOST_BITS)


def _text(words: str) -> str:
    """Text that neither Markdown, HTML nor MathJax takes for markup, since it may hold a user's names."""
    return re.sub(r"[\\`*_\[\]<>&|~$#\n]", lambda sign: f"<span>&#{ord(sign[0])};</span>", words)
