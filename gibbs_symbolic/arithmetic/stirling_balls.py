"""Enclosures of generalized Stirling numbers."""

from flint import arb
from gmpy2 import mpq

from . import stirling
from .balls import to_ball


def number(n: int, k: int, alpha: mpq, r: mpq) -> arb:
    return to_ball(stirling.number(n, k, alpha, r))


def section(ns: range, ks: range, alpha: mpq, r: mpq) -> list[arb] | None:
    return [to_ball(value) for value in stirling.section(ns, ks, alpha, r)]
