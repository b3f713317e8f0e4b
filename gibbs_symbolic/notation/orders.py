"""The O of an asymptotic formula."""

from typing import Any

import sympy


class BigO(sympy.Function):
    """``BigO(h, n)`` is a term that is at most a constant times ``abs(h)`` for all large n.

    Unlike SymPy's `Order` it absorbs no other term, so that a claim stays as it was written.
    """

    nargs = 2

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = r"O_{{{1} \to \infty}}\left({0}\right)".format(*map(printer._print, self.args))
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"
