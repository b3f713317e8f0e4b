"""Generalized Stirling numbers at rational alpha and r."""

from gmpy2 import mpq


def row(n: int, alpha: mpq, r: mpq) -> list[mpq]:
    """S(n, 0), ..., S(n, n)."""
    values = [mpq(1)]
    for i in range(n):
        values = [a + (i - k * alpha - r) * b for k, (a, b) in enumerate(zip([0, *values], [*values, 0], strict=True))]
    return values


def number(n: int, k: int, alpha: mpq, r: mpq) -> mpq:
    """S(n, k)."""
    return row(n, alpha, r)[k] if 0 <= k <= n else mpq(0)


def section(ns: range, ks: range, alpha: mpq, r: mpq) -> list[mpq]:
    """Part of one row or of one column."""
    rows = {n: row(n, alpha, r) for n in ns}
    return [rows[n][k] for n in ns for k in ks]
