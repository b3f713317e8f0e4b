"""Certified predictions beside an unbounded float chain: python benchmarks/certified.py [--runs N] [--quick]

The sample is the tomato gene library. The second table shows how the cost of certified moments grows with m.
"""

import argparse
from functools import partial
from typing import Any

import peers
from harness import Comparison, in_python, median, report

from gibbs_symbolic import Dirichlet, Gnedin, PitmanYor

N, K, ALPHA, THETA = 2586, 1825, 0.612, 741
MODELS = [(Gnedin, ("1/2",)), (PitmanYor, (ALPHA, THETA)), (Dirichlet, (THETA,))]
DIGITS = 15


def interval(m: int) -> Any:
    return PitmanYor(ALPHA, THETA).given(n=N, k=K).new_species(m).interval("0.95")


def moments(family: Any, parameters: tuple[Any, ...], m: int) -> Any:
    law = family(*parameters).given(n=N, k=K).new_species(m)
    return law.mean(DIGITS), law.variance(DIGITS)


def comparison(multiple: int, target: float) -> Comparison:
    m = multiple * N
    ours, peer = partial(interval, m), partial(peers.pitman_yor_interval, N, K, ALPHA, THETA, m)
    work = f"a Pitman-Yor interval, m = {multiple}n = {m:,}"
    return Comparison(work, "NumPy float chain", target, *(partial(in_python, side, tuple) for side in (ours, peer)))


def report_growth(runs: int) -> None:
    print(f"\n| mean and variance to {DIGITS} digits | m = 10^4 | m = 10^9 | ratio |\n| --- | --- | --- | --- |")
    for family, parameters in MODELS:
        calls = (partial(moments, family, parameters, m) for m in (10**4, 10**9))
        small, large = (median(partial(in_python, call, tuple), runs).seconds for call in calls)
        print(f"| {family.__name__} | {small:.3g} s | {large:.3g} s | {large / small:.1f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--quick", action="store_true", help="leave out m = 500n, where the peer takes minutes")
    options = parser.parse_args()
    met = report([comparison(10, 1)] + ([] if options.quick else [comparison(500, 10)]), options.runs)
    report_growth(options.runs)
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
