"""The classical inequalities that a certificate may cite."""

from collections.abc import Callable
from typing import NamedTuple

from ...errors import Inapplicable
from ...terms.expressions import mul, reciprocal, subtract
from ...terms.polynomials import Poly
from ...terms.syntax import Binomial, Entry, Expr, Gamma, Harmonic, Log, Power


class Instance(NamedTuple):
    """``smaller <= larger`` where the forms in `positive` are above 0 and those in `nonnegative` at least 0.

    It is strict if moreover no form in `strict_unless` is zero. `None` there says that it is not known to be strict.
    """

    smaller: Expr
    larger: Expr
    positive: list[Poly]
    nonnegative: list[Poly]
    strict_unless: list[Poly] | None = None


class Bound(NamedTuple):
    """`name` stands in certificates, and `title` in a verdict's `cites`. `at` takes the arguments."""

    name: str
    title: str
    arguments: tuple[str, ...]
    at: Callable[..., Instance]


def _over(top: Poly, bottom: Poly) -> Expr:
    return mul(top, reciprocal(bottom, top.ring))


def _log_ratio(a: Poly, b: Poly) -> Expr:
    return subtract(Log(a), Log(b), a.ring)


def _logarithm(a: Poly, b: Poly) -> Instance:
    """DLMF 4.5.4."""
    return Instance(_log_ratio(a, b), _over(a - b, b), [a, b], [], [a - b])


def _midpoint(a: Poly, b: Poly) -> Instance:
    """The Hermite-Hadamard inequality for 1/x, from below."""
    return Instance(_over((a - b) * 2, a + b), _log_ratio(a, b), [b], [a - b], [a - b])


def _trapezoid(a: Poly, b: Poly) -> Instance:
    """The Hermite-Hadamard inequality for 1/x, from above."""
    return Instance(_log_ratio(a, b), _over(a * a - b * b, a * b * 2), [b], [a - b], [a - b])


def _exponential(x: Poly) -> Instance:
    """DLMF 4.5.7."""
    return Instance(x + 1, Power(x.ring.e, x), [], [], [x])


def _convex_power(a: Poly, b: Poly, r: Poly) -> Instance:
    """A power lies above its tangent at b, for r <= 0 or r >= 1."""
    tangent = mul(Power(b, r - 1), b + r * (a - b))
    return Instance(tangent, Power(a, r), [a, b], [r * (r - 1)], [a - b, r, r - 1])


def _concave_power(a: Poly, b: Poly, r: Poly) -> Instance:
    """A power lies below its tangent at b, for 0 <= r <= 1."""
    tangent, power, positive, _, strict_unless = _convex_power(a, b, r)
    return Instance(power, tangent, positive, [r, 1 - r], strict_unless)


def _wendel_above(x: Poly, s: Poly) -> Instance:
    """Wendel, Note on the gamma function, 1948: Hoelder's inequality in Euler's integral."""
    return Instance(Gamma(x + s), mul(Power(x, s), Gamma(x)), [x], [s, 1 - s], [s, 1 - s])


def _wendel_below(x: Poly, s: Poly) -> Instance:
    return Instance(mul(x, Power(x + s, s - 1), Gamma(x)), Gamma(x + s), [x], [s, 1 - s], [s, 1 - s])


def _log_convex_gamma(x: Poly, a: Poly, b: Poly) -> Instance:
    """DLMF 5.5(iv)."""
    return Instance(mul(Gamma(x + a), Gamma(x + b)), mul(Gamma(x), Gamma(x + a + b)), [x], [a, b], [a, b])


def _binomial_term(n: Poly, k: Poly, x: Poly, y: Poly) -> Instance:
    """No term of the binomial theorem is negative, so none is above their total."""
    if not (n.is_integer and k.is_integer):
        raise Inapplicable("the indices of a term of the binomial theorem are not whole")
    return Instance(mul(Binomial(n, k), Power(x, k), Power(y, n - k)), Power(x + y, n), [x, y], [n])


def _rising_harmonic(a: Poly, b: Poly, order: Poly) -> Instance:
    """H(x) is the sum of j^-order - (j + x)^-order over j >= 1, and each term grows with x."""
    return Instance(Harmonic(b, order), Harmonic(a, order), [b + 1, order], [a - b], [a - b])


def _log_concave_rows(n: Poly, k: Poly, i: Poly, j: Poly, alpha: Poly, r: Poly, step: Poly) -> Instance:
    """Kurtz, A note on concavity properties of triangular arrays of numbers, 1972.

    The coefficients (n - 1) step - k alpha - r of the recurrence are linear, and must be at least 0 for 0 <= k <= n,
    though the last multiplies a zero: row 3 of the central numbers is not log-concave for alpha > 7/8. That is needed
    from the first row that has three entries other than 0, which is row 2, or row 3 if r is 0.
    A row then has no zero between two other entries, so its log-concavity reaches any distances i and j.
    """

    def entry(column: Poly) -> Expr:
        return Entry((n, column, alpha, r, step), "stirling")

    outer, inner = mul(entry(k), entry(k + i + j)), mul(entry(k + i), entry(k + j))
    first = 2 if r else 3
    return Instance(outer, inner, [], [n, i, j, -r, step, step - alpha, step * (first - 1) - alpha * first - r])


def _log_convex_bell(n: Poly, i: Poly, j: Poly) -> Instance:
    """By Dobinski's formula Bell's numbers are the moments of Poisson's law, and moments are log-convex."""
    a, b, c, d = (Entry((x,), "bell") for x in (n + i, n + j, n, n + i + j))
    return Instance(mul(a, b), mul(c, d), [], [n, i, j])


_KURTZ = "Kurtz's theorem on log-concave triangles"
BOUNDS = {
    bound.name: bound
    for bound in (
        Bound("logarithm", "the inequality log x <= x - 1", ("a", "b"), _logarithm),
        Bound("midpoint", "the Hermite-Hadamard inequality", ("a", "b"), _midpoint),
        Bound("trapezoid", "the Hermite-Hadamard inequality", ("a", "b"), _trapezoid),
        Bound("exponential", "the inequality 1 + x <= exp(x)", ("x",), _exponential),
        Bound("convex_power", "Bernoulli's inequality", ("a", "b", "r"), _convex_power),
        Bound("concave_power", "Bernoulli's inequality", ("a", "b", "r"), _concave_power),
        Bound("wendel_above", "Wendel's inequality", ("x", "s"), _wendel_above),
        Bound("wendel_below", "Wendel's inequality", ("x", "s"), _wendel_below),
        Bound("log_convex_gamma", "the log-convexity of the gamma function", ("x", "a", "b"), _log_convex_gamma),
        Bound("binomial_term", "the binomial theorem", ("n", "k", "x", "y"), _binomial_term),
        Bound("rising_harmonic", "the monotonicity of the polygamma functions", ("a", "b", "order"), _rising_harmonic),
        Bound("log_concave_rows", _KURTZ, ("n", "k", "i", "j", "alpha", "r", "step"), _log_concave_rows),
        Bound(
            "log_convex_bell",
            "Dobinski's formula, with the log-convexity of moments",
            ("n", "i", "j"),
            _log_convex_bell,
        ),
    )
}
