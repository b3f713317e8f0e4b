"""Power series of the named sequences, and of terms with a power of the index.

See Hsu and Shiue, A unified approach to generalized Stirling numbers (1998), and Comtet, Advanced Combinatorics.
A series that converges on the edge of its disc has the limit of its function there, by Abel's theorem.
"""

from flint import fmpq

from ...errors import Inapplicable
from ...terms.expressions import add, bound_index, mul, reciprocal, subtract, sum_over
from ...terms.polynomials import Poly
from ...terms.syntax import Entry, Exp, Expr, Gamma, Harmonic, Log, Power, Rising, Sum
from .hypergeometric import HALF, Sides, hyper, in_unit_disc
from .theorem import Theorem


def _exponential(k: int, low: Poly, x: Poly, *factors: Expr) -> Expr:
    n = x.ring.variables[k]
    return sum_over(k, low, None, mul(*factors, Power(x, n), reciprocal(Gamma(n + 1), x.ring)))


def _second_kind(m: Poly, j: Poly, r: Poly) -> Expr:
    """The coefficient of falling(y, j) in (y + r)^m."""
    return Entry((m, j, m.ring.minus_one, -r, m.ring.zero), "stirling")


def _sheffer_pair(alpha: Poly, r: Poly, step: Poly, x: Poly) -> tuple[Expr, Expr]:
    """B^r and (1 - B^alpha)/alpha, for B = (1 - step x)^(1/step); or their limits, where alpha or the step is 0."""
    ring, rest = x.ring, 1 - step * x
    if step.variables:
        raise Inapplicable("the step of a generating function is not a number")

    def power(c: Poly) -> Expr:
        if not (c and rest):
            return ring.zero if c else ring.one
        return Power(rest, c / step) if step else Power(ring.e, -c * x)

    if alpha:
        return power(r), mul(subtract(ring.one, power(alpha), ring), reciprocal(alpha, ring))
    return power(r), mul(ring.minus_one / step, Log(rest)) if step else x


def _hsu_shiue(k: int, column: Poly, alpha: Poly, r: Poly, step: Poly, x: Poly) -> Sides:
    ring, (factor, first) = x.ring, _sheffer_pair(alpha, r, step, x)
    left = _exponential(k, column, x, Entry((ring.variables[k], column, alpha, r, step), "stirling"))
    return left, mul(factor, Power(first, column), reciprocal(Gamma(column + 1), ring))


def _of_rows(k: int, head: str, parameters: tuple[Poly, ...], y: Poly, x: Poly) -> Expr:
    """The exponential generating function in x of the polynomials in y that have a triangle's rows as coefficients."""
    ring, n = x.ring, x.ring.variables[k]
    j = ring.variables[inner := bound_index(ring, 0)]
    return _exponential(k, ring.zero, x, Sum(inner, ring.zero, n, mul(Entry((n, j, *parameters), head), Power(y, j))))


def _stirling_rows(k: int, alpha: Poly, r: Poly, step: Poly, y: Poly, x: Poly) -> Sides:
    factor, first = _sheffer_pair(alpha, r, step, x)
    return _of_rows(k, "stirling", (alpha, r, step), y, x), mul(factor, Exp(mul(y, first)))


def _eulerian_rows(k: int, y: Poly, x: Poly) -> Sides:
    ring = x.ring
    return _of_rows(k, "eulerian", (), y, x), mul(
        y - 1, reciprocal(subtract(y, Power(ring.e, (y - 1) * x), ring), ring)
    )


def _eulerian_rows_conditions(y: Poly, x: Poly) -> list[Poly]:
    """The n-th polynomial is at most n! max(1, |y|)^n in size."""
    return [*in_unit_disc(x), *in_unit_disc(y if y.variables else x * y)]


def _hsu_shiue_conditions(column: Poly, alpha: Poly, r: Poly, step: Poly, x: Poly) -> list[Poly]:
    """Within the disc, or at its edge step x = 1, if the powers of B vanish there."""
    edge = [alpha * step, *([r * step] if r else [])]
    return [column + 1, *(in_unit_disc(step * x) if 1 - step * x else edge)]


def _bell(k: int, m: Poly, x: Poly) -> Sides:
    """With its m-th derivative."""
    ring, j = x.ring, x.ring.variables[k]
    touchard = sum_over(k, ring.zero, m, mul(_second_kind(m, j, ring.zero), Power(ring.e, j * x)))
    value = mul(Exp(add(Power(ring.e, x), ring.minus_one)), touchard)
    return _exponential(k, ring.zero, x, Entry((j + m,), "bell")), value


def _bernoulli(k: int, x: Poly) -> Sides:
    ring = x.ring
    value = mul(x, reciprocal(add(Power(ring.e, x), ring.minus_one), ring))
    return _exponential(k, ring.zero, x, Entry((ring.variables[k],), "bernoulli")), value


def _even_bernoulli(k: int, x: Poly) -> Sides:
    ring, n = x.ring, x.ring.variables[k] * 2
    left = sum_over(k, ring.zero, None, mul(Entry((n,), "bernoulli"), Power(x, n), reciprocal(Gamma(n + 1), ring)))
    return left, add(_bernoulli(k, x)[1], x * HALF)


def _is_below_two_pi(x: Poly) -> list[Poly]:
    return in_unit_disc(x * fmpq(1000, 6283))


def _derangements(k: int, x: Poly) -> Sides:
    ring = x.ring
    value = mul(Power(ring.e, -x), reciprocal(1 - x, ring))
    return _exponential(k, ring.zero, x, Entry((ring.variables[k],), "subfactorial")), value


def _binet(k: int, m: Poly, x: Poly) -> Sides:
    ring, half = x.ring, x.ring.number(HALF)
    root = Power(ring.number(5), half)
    ratios = (add(half, mul(sign * half, root)) for sign in (ring.one, ring.minus_one))
    large, small = (mul(Power(ratio, m), Exp(mul(x, ratio))) for ratio in ratios)
    value = mul(subtract(large, small, ring), reciprocal(root, ring))
    return _exponential(k, ring.zero, x, Entry((ring.variables[k] + m,), "fibonacci")), value


def _dobinski(k: int, m: Poly, r: Poly, x: Poly) -> Sides:
    ring, j = x.ring, x.ring.variables[k]
    touchard = sum_over(k, ring.zero, m, mul(_second_kind(m, j, r), Power(x, j)))
    return _exponential(k, ring.zero, x, Power(j + r, m)), mul(Power(ring.e, x), touchard)


def _grunert(k: int, m: Poly, r: Poly, a: Poly, x: Poly) -> Sides:
    """(x D + r)^m, applied to the binomial series."""
    ring, j = x.ring, x.ring.variables[k]
    rising = Rising(a, j, ring.one)
    total = sum_over(k, ring.zero, m, mul(_second_kind(m, j, r), rising, Power(x, j), Power(1 - x, -a - j)))
    return _exponential(k, ring.zero, x, Power(j + r, m), rising), total


def _eulerian(k: int, m: Poly, x: Poly) -> Sides:
    ring, j = x.ring, x.ring.variables[k]
    total = sum_over(k, ring.zero, m, mul(Entry((m, j), "eulerian"), Power(x, j + 1)))
    return sum_over(k, ring.one, None, mul(Power(j, m), Power(x, j))), mul(total, Power(1 - x, -m - 1))


def _harmonic(k: int, a: Poly, x: Poly) -> Sides:
    """The derivative of the binomial series by its exponent."""
    ring, j = x.ring, x.ring.variables[k]
    left = _exponential(k, ring.zero, x, Rising(a, j, ring.one), Harmonic(a + j - 1, ring.one))
    return left, mul(subtract(Harmonic(a - 1, ring.one), Log(1 - x), ring), Power(1 - x, -a))


def _log_squared(k: int, x: Poly) -> Sides:
    ring, j = x.ring, x.ring.variables[k]
    left = sum_over(k, ring.one, None, mul(Harmonic(j, ring.one), Power(x, j + 1), reciprocal(j + 1, ring)))
    return left, mul(ring.number(HALF), Log(1 - x), Log(1 - x))


def _artanh(k: int, x: Poly) -> Sides:
    ring, odd = x.ring, x.ring.variables[k] * 2 + 1
    left = sum_over(k, ring.zero, None, mul(Power(x, odd), reciprocal(odd, ring)))
    return left, mul(ring.number(HALF), subtract(Log(x + 1), Log(1 - x), ring))


def _cosh(k: int, x: Poly) -> Sides:
    half = x.ring.number(HALF)
    return hyper(k, [], [half], x * x * fmpq(1, 4)), mul(half, add(Power(x.ring.e, x), Power(x.ring.e, -x)))


def _sinh(k: int, x: Poly) -> Sides:
    ring, half = x.ring, x.ring.number(HALF)
    value = mul(half, subtract(Power(ring.e, x), Power(ring.e, -x), ring))
    return mul(x, hyper(k, [], [half + 1], x * x * fmpq(1, 4))), value


def _is_count(m: Poly, *others: Poly) -> list[Poly]:
    return [m + 1]


def _is_count_in_disc(m: Poly, *others: Poly) -> list[Poly]:
    return [m + 1, *in_unit_disc(*others)]


_STIRLING, _BERNOULLI = (f"the generating function of the {name} numbers" for name in ("Stirling", "Bernoulli"))
_BELL, _DERANGEMENTS = (f"the generating function of the {name} numbers" for name in ("Bell", "derangement"))
_LOG, _EXP = "the series of the logarithm", "the exponential series"
THEOREMS = [
    Theorem(
        "stirling_series", _STIRLING, ("k", "alpha", "r", "step", "x"), _hsu_shiue, _hsu_shiue_conditions, ("k", "step")
    ),
    Theorem(
        "stirling_rows",
        _STIRLING,
        ("alpha", "r", "step", "y", "x"),
        _stirling_rows,
        lambda alpha, r, step, y, x: in_unit_disc(step * x),
        ("step",),
    ),
    Theorem(
        "eulerian_rows",
        "the generating function of the Eulerian polynomials",
        ("y", "x"),
        _eulerian_rows,
        _eulerian_rows_conditions,
    ),
    Theorem("bell_series", _BELL, ("m", "x"), _bell, _is_count, ("m",)),
    Theorem("bernoulli_series", _BERNOULLI, ("x",), _bernoulli, _is_below_two_pi),
    Theorem("even_bernoulli_series", _BERNOULLI, ("x",), _even_bernoulli, _is_below_two_pi),
    Theorem("subfactorial_series", _DERANGEMENTS, ("x",), _derangements, in_unit_disc),
    Theorem("fibonacci_series", "Binet's formula", ("m", "x"), _binet, whole=("m",)),
    Theorem("dobinski", "Dobinski's formula", ("m", "r", "x"), _dobinski, _is_count, ("m",)),
    Theorem("grunert", "Grunert's formula", ("m", "r", "a", "x"), _grunert, _is_count_in_disc, ("m",)),
    Theorem(
        "eulerian_series", "Euler's series for the Eulerian numbers", ("m", "x"), _eulerian, _is_count_in_disc, ("m",)
    ),
    Theorem("harmonic_series", "the derivative of the binomial series", ("a", "x"), _harmonic, in_unit_disc),
    Theorem("log_squared", "the series of the square of the logarithm", ("x",), _log_squared, lambda x: [1 - x]),
    Theorem("artanh", _LOG, ("x",), _artanh, in_unit_disc),
    Theorem("cosh", _EXP, ("x",), _cosh),
    Theorem("sinh", _EXP, ("x",), _sinh),
]
