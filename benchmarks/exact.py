"""Exact lookups beside hand-written PARI/GP, gmpy2 and SymPy: python benchmarks/exact.py [--runs N] [WORD ...]

Unless a row says otherwise, the model is Gnedin's with gamma = 1/2, given the tomato gene library. Equations are
numbered as in "Bayesian nonparametric analysis for a species sampling model with finitely many types".

Our times include building the SymPy results. A long result keeps its value in GMP, as the peers' results do, and copies
it into Python integers when ``.p`` or ``.q`` is first read, which is off the clock.
"""

import argparse
import random
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import peers
import sympy
from gmpy2 import mpq
from harness import Comparison, Measured, fingerprint, in_pari, in_python, report

from gibbs_symbolic import Gnedin, PitmanYor, evaluate, stirling, stirling_row

N, K, HALF = 2586, 1825, mpq(1, 2)
NAEGLERIA = 959, 473
GAMMA = sympy.Symbol("gamma")
CANCEL_SECONDS = 30


def probability(gamma: Any, m: int, j: int) -> Any:
    return Gnedin(gamma).given(n=N, k=K).new_species(m).pmf(j)


def law(m: int) -> Any:
    return Gnedin(HALF).given(n=N, k=K).new_species(m).table()


def mean(m: int, gamma: Any = HALF, n: int = N, k: int = K) -> Any:
    return Gnedin(gamma).given(n=n, k=k).new_species(m).mean()


def typed_mean(size: int) -> Any:
    n, k, m, j = sympy.symbols("n k m j")
    total = sympy.Sum(j * peers.sympy_probability(n, k, GAMMA, m, j), (j, 0, m))
    return evaluate(total, n=N, k=K, gamma=HALF, m=size)


def new_individuals(m: int) -> Any:
    return Gnedin(HALF).given(n=N, k=K).new_individuals(m).table()


def triangle_entry(alpha: mpq) -> mpq:
    return peers.stirling_row(N, alpha)[K]


def reobserved(family: Any, parameters: tuple[mpq, ...], m: int) -> Any:
    n, k = NAEGLERIA
    return family(*parameters).given(n=n, k=k).reobserved(m).variance()


def summed_reobserved(alpha: mpq, weights: Any, parameters: tuple[mpq, ...], m: int) -> mpq:
    return peers.reobserved_variance(*NAEGLERIA, m, alpha, weights(*NAEGLERIA, *parameters, m))


def small_points(count: int) -> list[tuple[int, int, int, int]]:
    """Different values of n, k, m and j, up to 30."""
    points = [(n, k, m, j) for n in range(1, 31) for k in range(1, n + 1) for m in range(1, 31) for j in range(m + 1)]
    return random.Random(1).sample(points, count)


def small_lookups(points: list[tuple[int, int, int, int]]) -> list[Any]:
    model = Gnedin(HALF)
    return [model.given(n=n, k=k).new_species(m).pmf(j) for n, k, m, j in points]


def typed_lookups(points: list[tuple[int, int, int, int]]) -> list[Any]:
    return [peers.sympy_probability(n, k, sympy.S.Half, m, j) for n, k, m, j in points]


def cancelled_mean(n: int, k: int, m: int) -> sympy.Expr:
    """SymPy's sum, cancelled if that ends in time. If it does not, the ratio in the table is a lower bound."""
    total = peers.sympy_mean(n, k, GAMMA, m)
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, CANCEL_SECONDS)
    with suppress(KeyboardInterrupt):
        total = sympy.cancel(total)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return total


def at_a_point(function: sympy.Expr) -> int:
    return fingerprint(function.xreplace({GAMMA: sympy.Rational(12345, 67891)}))


def python(function: Callable[..., Any], *args: Any, summary: Any = fingerprint) -> Callable[[], Measured]:
    return partial(in_python, partial(function, *args), summary)


def pari(function: str, *args: Any) -> Callable[[], Measured]:
    return partial(in_pari, f"{function}({', '.join(map(str, (N, K, *args)))})")


def gnedin_rows() -> list[Comparison]:
    values = [
        ("m = 10^6, j = m/2", 20, (HALF, 10**6, 500_000)),
        ("m = 10^6, j near the mode", 20, (HALF, 10**6, 4340)),
        ("γ = 37/100, m = 10^5, j = m/2", 2, (mpq(37, 100), 10**5, 50_000)),
    ]
    return [
        Comparison(
            "one value of (11), m = 10^4, j = m/2", "the formula typed in SymPy", 50,
            python(probability, HALF, 10**4, 5000),
            python(peers.sympy_probability, N, K, sympy.S.Half, 10**4, 5000),
        ),
        *(
            Comparison(
                f"one value of (11), {where}", "PARI/GP product trees", target,
                python(probability, *args), pari("probability", *args),
            )
            for where, target, args in values
        ),
        Comparison("the whole law, m = 10^4", "PARI/GP term ratio", 1, python(law, 10**4), pari("law", HALF, 10**4)),
        Comparison(
            "the mean (12), m = 10^4", "PARI/GP adding up the law", 100,
            python(mean, 10**4), pari("expectation", HALF, 10**4),
        ),
        Comparison(
            "the mean, m = 10^6", "gmpy2 binary splitting", 10,
            python(mean, 10**6), python(peers.gnedin_mean, N, K, HALF, 10**6),
        ),
        Comparison(
            "the mean typed as a SymPy sum, m = 10^6", "gmpy2 binary splitting", 10,
            python(typed_mean, 10**6), python(peers.gnedin_mean, N, K, HALF, 10**6),
        ),
        Comparison(
            "the whole law (10) of S, m = 2000", "its printed sum with gmpy2 term ratios", 20,
            python(new_individuals, 2000), python(peers.gnedin_new_individuals, N, K, HALF, 2000),
        ),
    ]  # fmt: skip


def stirling_rows() -> list[Comparison]:
    third = mpq(2, 3)
    rows = [
        ("α = 2/3", 15, third, 0),
        ("α = 2/3, non-central", 15, third, K * third - N),
        ("α = 153/250", 2, mpq(153, 250), 0),
        ("α = 657/1000", 2, mpq(657, 1000), 0),
        ("α = 0.612345", 2, mpq("0.612345"), 0),
    ]
    return [
        *(
            Comparison(
                f"a Stirling row, n = {N}, {where}", "gmpy2 triangle", target,
                python(stirling_row, N, *args), python(peers.stirling_row, N, *args),
            )
            for where, target, *args in rows
        ),
        Comparison(
            f"one Stirling number, n = {N}, k = {K}, α = 2/3", "gmpy2 triangle", 50,
            python(stirling, N, K, third), python(triangle_entry, third),
        ),
    ]  # fmt: skip


def other_rows() -> list[Comparison]:
    models = [
        ("Gnedin", Gnedin, (HALF,), mpq(-1), peers.gnedin_weights),
        ("Pitman-Yor", PitmanYor, (mpq("0.67"), mpq("46.3")), mpq("0.67"), peers.pitman_yor_weights),
    ]
    points = small_points(5000)
    return [
        *(
            Comparison(
                f"variance of the number re-observed, n = 959, k = 473, m = 1000, {name}",
                "marginals/9 summed with gmpy2 triangles", 20,
                python(reobserved, family, parameters, 1000),
                python(summed_reobserved, alpha, weights, parameters, 1000),
            )
            for name, family, parameters, alpha, weights in models
        ),
        Comparison(
            "5,000 small lookups, all different", "the formula typed in SymPy", 5,
            python(small_lookups, points), python(typed_lookups, points),
        ),
        Comparison(
            "the mean as a function of γ, n = 50, k = 20, m = 100",
            f"SymPy's sum and cancel, stopped after {CANCEL_SECONDS} s", 50,
            python(mean, 100, GAMMA, 50, 20, summary=at_a_point),
            python(cancelled_mean, 50, 20, 100, summary=at_a_point),
        ),
    ]  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose description holds one of these")
    parser.add_argument("--runs", type=int, default=3, help="cold runs of each short measurement")
    options = parser.parse_args()
    rows = gnedin_rows() + stirling_rows() + other_rows()
    chosen = [row for row in rows if not options.words or any(word in row.work for word in options.words)]
    raise SystemExit(0 if report(chosen, options.runs) else 1)


if __name__ == "__main__":
    main()
