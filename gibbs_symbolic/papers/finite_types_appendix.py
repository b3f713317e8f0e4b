"""The appendix of the paper on finitely many types: factorials and connection coefficients, (17)-(24)."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sympy import Eq, Expr, Function, Ne, Product, S, Sum, binomial, factorial
from sympy import gamma as Gamma

from ..errors import OutOfScope
from ..models.formulas.symbols import alpha, gamma, i, k, n, r, s
from ..notation import connection, factorial_coefficient, falling, rising, stirling
from .block_products import compositions, inside, n_i, over, partitions, split, z_i
from .common_symbols import at, b, beta, eta, h, p, x, y
from .inductions import BY_PARTS, composition_links, set_partition_links
from .records import Domain, Link, Record, chain

ROW = (n >= 0,)
TRIANGLE = (k >= 0, k <= n)
CONNECTS = "The step shows that the toolkit's numbers, which come from their triangle recurrence, are these."
OUR_SIGN = (
    "The sign of the non-centrality parameter is that of the paper's non-central Lah numbers and of (24): "
    "(x - gamma)_n is the sum of S(n, k, alpha, gamma) times the rising factorial of x with step alpha."
)


class C(Function):
    """``C(n, k, alpha, r)``, a generalized factorial coefficient that stays as it is printed."""

    def _latex(self, printer: Any) -> str:
        shown = self.args if self.args[3] != 0 else self.args[:3]
        return r"\mathcal{{C}}\left({}, {}; {}\right)".format(
            *map(printer._print, shown[:2]), ", ".join(map(printer._print, shown[2:]))
        )


def in_stirling_numbers(formula: Expr) -> Expr:
    return formula.replace(C, factorial_coefficient)


def coefficient_chain(*sides: Expr) -> Iterator[Link]:
    yield from chain(*map(in_stirling_numbers, sides))


def _from_first(*sides: Expr) -> Iterator[Link]:
    """Each side equals the first, so that no link compares two spellings of one sum."""
    for place, side in enumerate(sides[1:], 2):
        yield Link(f"Side {place} equals the first.", sides[0], in_stirling_numbers(side), instance=True)


def _factor_by_factor(step: Expr, parameters: Domain, *sides: Expr) -> Iterator[Link]:
    """Each side is the product of x + i step over i < n. The prover reads `rising` and `falling` as gamma functions."""
    for place, side in enumerate(sides, 1):
        yield Link(f"Base, for side {place}.", side, 1, (Eq(n, 0), *parameters), instance=True)
        yield Link(f"Step, for side {place}: one more factor.", at(side, n=n + 1), side * (x + n * step))


def _multinomial(left: Expr, right: Expr) -> Iterator[Link]:
    lead, part = split(inside(right, compositions, n, p, 0), p)
    whole = left.xreplace({Sum(z_i, (i, 1, p)): x}) / lead
    if whole.has(z_i, p):
        raise OutOfScope("the left side does not depend on the sum of all the z_i alone")
    yield Link("Base: one part.", at(whole, x=z_i), at(part, n_i=n), ROW)
    step = Sum(at(whole, n=n - b) * at(part, n_i=b), (b, 0, n))
    yield Link("Step: one more part, where x is the sum of the others.", at(whole, x=x + z_i), step, ROW)


def _bell(by_partitions: Expr, by_compositions: Expr, total: Expr) -> Iterator[Link]:
    lead, block = split(inside(by_partitions, partitions, n, k), k)
    yield from set_partition_links(total / lead, block, ())
    lead, block = split(inside(by_compositions, compositions, n, k, 1), k)
    yield from composition_links(total / lead, block, n, k, ())


def _record(name: str, title: str, *sides: Expr, domain: tuple[Expr, ...] = ROW, **notes: Any) -> Record:
    return Record(f"finite-types/{name}", title, sides, domain, **notes)


def _row(coefficient: Expr, basis: Expr) -> Expr:
    return Sum(coefficient * basis, (k, 0, n))


def _convolved(central: Expr) -> Expr:
    return Sum(binomial(n, s) * central * rising(-gamma, n - s), (s, k, n))


_central, _non_central = stirling(n, k, alpha), stirling(n, k, alpha, gamma)
_scaled, _basis = rising(y * alpha - gamma, n), rising(y * alpha, k, alpha)
_edges = stirling(s, k, alpha) * stirling(n - s, 0, alpha, gamma)
_block = rising(1 - alpha, n_i - 1)

RECORDS = (
    _record(
        "rising-gamma",
        "A rising factorial in gamma functions",
        rising(x, n),
        Gamma(x + n) / Gamma(x),
        domain=(n >= 0, x > 0),
        argument=partial(_factor_by_factor, S.One, (x > 0,)),
        scheme="Induction on n: each side starts at 1 and gains the factor x + n.",
    ),
    _record(
        "falling-gamma",
        "A falling factorial in gamma functions",
        falling(x, n),
        Gamma(x + 1) / Gamma(x - n + 1),
        domain=(n >= 0, x > -1),
        argument=partial(_factor_by_factor, S.NegativeOne, (x > -1,)),
        scheme="Induction on n: each side starts at 1 and gains the factor x - n.",
    ),
    _record(
        "17",
        "The rising factorial with a step",
        rising(x, n, h),
        Product(x + i * h, (i, 0, n - 1)),
        h**n * rising(x / h, n),
        domain=(n >= 0, Ne(h, 0)),
        argument=partial(_factor_by_factor, h, (Ne(h, 0),)),
        scheme="Induction on n: each side starts at 1 and gains the factor x + nh.",
    ),
    _record(
        "18",
        "The multiplicative law",
        rising(x, n + r, h),
        rising(x, n, h) * rising(x + n * h, r, h),
        domain=(n >= 0, r >= 0),
    ),
    _record(
        "19",
        "The binomial theorem for rising factorials",
        rising(x + y, n, h),
        _row(binomial(n, k), rising(x, k, h) * rising(y, n - k, h)),
    ),
    _record(
        "20",
        "The multinomial theorem for rising factorials",
        rising(Sum(z_i, (i, 1, p)), n, h),
        compositions(factorial(n) / over(p, factorial(n_i)) * over(p, rising(z_i, n_i, h)), n, p, 0),
        domain=(n >= 0, p >= 1),
        argument=_multinomial,
        scheme="Induction on p, after both sides are divided by the factor in front of the product.",
    ),
    _record(
        "connection",
        "Generalized Stirling numbers",
        falling(x, n, eta),
        _row(connection(n, k, eta, beta), falling(x, k, beta)),
        domain=(n >= 0, Ne(eta, 0)),
        scheme=CONNECTS,
        expected="definition",
    ),
    _record(
        "21",
        "Generalized Stirling numbers of the first kind",
        rising(x, n),
        _row(_central, rising(x, k, alpha)),
        scheme=CONNECTS,
        expected="definition",
    ),
    _record(
        "22",
        "Stirling numbers as partial Bell polynomials",
        partitions(over(k, _block), n, k),
        factorial(n) / factorial(k) * compositions(over(k, _block / factorial(n_i)), n, k, 1),
        _central,
        domain=TRIANGLE,
        argument=_bell,
        quantity=r"B_{n,k}((1-\alpha)_{\bullet-1})",
        scheme=f"For the set partitions, induction on k by the last individual's block. For the other sum: {BY_PARTS}",
    ),
    _record(
        "factorial-coefficients",
        "From Stirling numbers to generalized factorial coefficients",
        rising(y * alpha, n),
        _row(_central, _basis),
        _row(_central * alpha**k, rising(y, k)),
        argument=_from_first,
    ),
    _record(
        "non-central-definition",
        "Non-central Stirling numbers as connection coefficients",
        rising(x, n),
        _row(_non_central, rising(x - gamma, k, alpha)),
        reading=OUR_SIGN,
        expected="refuted",
        fault="It has the opposite sign of gamma to (24) and to the non-central Lah numbers. They need x + gamma.",
        correction=(rising(x, n), _row(_non_central, rising(x + gamma, k, alpha))),
    ),
    _record(
        "23",
        "Non-central Stirling numbers as a convolution",
        _non_central,
        Sum(binomial(n, k) * _edges, (s, 0, n)),
        domain=TRIANGLE,
        expected="refuted",
        fault="The binomial coefficient should be C(n, s), under either sign of gamma.",
        correction=(_non_central, Sum(binomial(n, s) * _edges, (s, 0, n))),
    ),
    _record(
        "non-central-edge",
        "The first column of non-central Stirling numbers",
        stirling(n - s, 0, alpha, gamma),
        rising(gamma, n - s),
        domain=(s >= 0, s <= n),
        reading=OUR_SIGN,
        expected="refuted",
        fault="It has the opposite sign of gamma to (24), which is drawn from it.",
        correction=(stirling(n - s, 0, alpha, gamma), rising(-gamma, n - s)),
    ),
    _record(
        "24",
        "Non-central Stirling numbers from central ones",
        _non_central,
        _convolved(stirling(s, k, alpha)),
        domain=TRIANGLE,
        reading=f"{OUR_SIGN} Under the definition that is printed above (23), it is false.",
    ),
    _record(
        "non-central-expansion",
        "The expansion of a shifted rising factorial",
        _scaled,
        _row(stirling(n, k, alpha, -gamma), _basis),
        _row(_convolved(stirling(s, k, alpha)), _basis),
        argument=_from_first,
        reading=OUR_SIGN,
        expected="refuted",
        fault="The parameter -gamma should be gamma, as (24) and the last side have it.",
        correction=(_scaled, _row(_non_central, _basis), _row(_convolved(stirling(s, k, alpha)), _basis)),
    ),
    _record(
        "central-coefficient-expansion",
        "The same in central factorial coefficients",
        _scaled,
        _row(alpha**-k * _convolved(C(s, k, alpha, 0)), _basis),
        domain=(n >= 0, Ne(alpha, 0)),
        argument=_from_first,
    ),
    _record(
        "non-central-coefficient-expansion",
        "The same in non-central factorial coefficients",
        _scaled,
        _row(alpha**-k * C(n, k, alpha, gamma), _basis),
        _row(C(n, k, alpha, gamma), rising(y, k)),
        domain=(n >= 0, Ne(alpha, 0)),
        argument=_from_first,
        reading="The first index of the coefficients is printed as s, and read as n. ya is read as y alpha.",
    ),
)
