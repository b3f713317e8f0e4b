"""The O of an asymptotic formula."""

from typing import Any

import sympy


class BigO(sympy.Function):
    """``BigO(h, n)`` is a term that is at most a constant times ``abs(h)`` for all large n.

    Unlike SymPy's `Order` it absorbs no other term, so that a claim stays as it was written.
    """

    nargs = 2

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        size, n = self.args
        is_plain = {str(x) for x in size.free_symbols} & {"n", "m", "N"} == {str(n)}
        below = "" if is_plain else rf"_{{{printer._print(n)} \to \infty}}"
        text = rf"O{below}\left({printer._print(size)}\right)"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"
