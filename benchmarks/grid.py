"""Every model by every call, beside plain floats: python benchmarks/grid.py [--headline] [--only REGEX] [--cap SECONDS]

With no option it prints the headline rows and then the grid at the first size, worst first. A cell's name is
"model size m call", such as "ngg 2586 10n new_species.interval", and --only picks cells by it. --sizes all takes the
other sizes too, and --exact takes exact values where a call has digits.

Each cell runs in a new process, forked after the imports, and is stopped at the cap. Its model is built off the clock.
A cell's peer is the float code of float_peers.py for the same kind of work at the same sizes, under Pitman-Yor.
"""

import argparse
import math
import multiprocessing
import re
import signal
import statistics
import time
import warnings
from collections import Counter
from functools import cache, partial

import float_peers
import sympy

import gibbs_symbolic as gs

DIGITS, ALPHA = 15, "0.6123"
FIRST, REAL = (2586, 1825), [(2586, 1825), (21457, 225), (100000, 5000)]
SIZES = {"first": [FIRST], "real": REAL, "all": REAL + [(10 * n, 10 * k) for n, k in REAL]}
# The tomato gene library: so many genes were seen so many times.
TOMATO = {
    1: 1434,
    2: 253,
    3: 71,
    4: 33,
    5: 11,
    6: 6,
    7: 2,
    8: 3,
    9: 1,
    10: 2,
    11: 2,
    12: 1,
    13: 1,
    14: 1,
    16: 2,
    23: 1,
    27: 1,
}
# No peer counts as quicker than this, since a tenth of 0.2 s is not worth gaining.
FLOOR_SECONDS = 0.02


@cache
def histogram(n, k):
    """The tomato library, or sizes that fall as a power of their rank and add up to n."""
    if (n, k) == FIRST:
        return sorted(TOMATO.items())
    weights = [rank**-1.1 for rank in range(1, k + 1)]
    scale = (n - k) / sum(weights)
    sizes = [1 + int(scale * weight) for weight in weights]
    for i in range(n - sum(sizes)):
        sizes[i] += 1
    return sorted(Counter(sizes).items())


@cache
def fitted(n, k):
    """Pitman-Yor's alpha and theta, to four digits."""
    if (n, k) == FIRST:
        return sympy.Rational(ALPHA), sympy.Integer(741)
    with warnings.catch_warnings(action="ignore"):
        model = gs.PitmanYor.fit(gs.Sample(dict(histogram(n, k))))
    alpha = max(sympy.Rational(f"{float(model.alpha):.4f}"), sympy.Rational("0.1013"))
    return alpha, sympy.Rational(f"{float(model.theta):.4g}")


def own_weights(alpha, theta, n, k):
    return gs.rising(theta + alpha, k - 1, alpha) / gs.rising(theta + 1, n - 1)


def geometric(mean, xi):
    return sympy.Rational(mean - 1, mean) ** (xi - 1) / mean


def tilt(n, k):
    """A beta for which the normalized generalized gamma model is near the fitted Pitman-Yor."""
    alpha, theta = fitted(n, k)
    return sympy.Rational(f"{max(float(theta / alpha), 1):.4g}")


def total_mass(n, k):
    """A t for which stable Poisson-Kingman expects about k species."""
    alpha, theta = map(float, fitted(n, k))
    theta = max(theta, 1)
    return sympy.Rational(f"{(theta ** (1 - alpha) / alpha) ** (-1 / alpha):.4g}")


MODELS = {
    "gnedin": lambda n, k: gs.Gnedin(ALPHA),
    "gnedin-two": lambda n, k: gs.Gnedin(ALPHA, "1.37"),
    "pitman-yor": lambda n, k: gs.PitmanYor(*fitted(n, k)),
    "dirichlet": lambda n, k: gs.Dirichlet.fit(n=n, k=k),
    "fisher": lambda n, k: gs.Fisher("-" + ALPHA, k * (n + k) // (n - k)),
    "own": lambda n, k: gs.Gibbs(fitted(n, k)[0], partial(own_weights, *fitted(n, k))),
    "mixture": lambda n, k: gs.Mixture("-" + ALPHA, partial(geometric, 2 * k)),
    "ngg": lambda n, k: gs.NormalizedGeneralizedGamma(fitted(n, k)[0], tilt(n, k)),
    "stable-pk": lambda n, k: gs.StablePoissonKingman(fitted(n, k)[0], total_mass(n, k)),
}


class Case:
    """A model and a sample, with m more individuals."""

    def __init__(self, model, n, k, m, digits):
        self.model, self.n, self.k, self.m, self.digits = model, n, k, m, digits
        self.sample = gs.Sample(dict(histogram(n, k)))
        self.post, self.totals = model.given(self.sample), model.given(n=n, k=k)


def some_new_species(case):
    return int(min(case.k // 3, (case.model.most_species - case.k) / 2))


PEERS = {
    "chain": lambda alpha, theta, n, k, m: float_peers.new_species_table(alpha, theta, n, k, m),
    "sizes": lambda alpha, theta, n, k, m: float_peers.reobserved_interval(alpha, theta, histogram(n, k), m),
    "totals": float_peers.reobserved_mean,
    "singletons": float_peers.new_singletons_interval,
    "simulate": lambda alpha, theta, n, k, m: float_peers.simulate(alpha, theta, m),
}
# Each law, with the peer of its moments and that of its quantiles and chances. None is a formula, which takes no time.
LAWS = {
    "species": (lambda c: c.model.species(c.m), None, "chain"),
    "species_once": (lambda c: c.model.species(c.m, times=1), None, "singletons"),
    "new_species": (lambda c: c.post.new_species(c.m), "chain", "chain"),
    "new_species_once": (lambda c: c.post.new_species(c.m, times=1), "chain", "singletons"),
    "new_individuals": (lambda c: c.post.new_individuals(c.m), None, "chain"),
    "individuals_given": (lambda c: c.post.new_individuals(c.m, new_species=some_new_species(c)), "chain", "chain"),
    "reobserved": (lambda c: c.post.reobserved(c.m), "chain", "sizes"),
    "reobserved_once": (lambda c: c.post.reobserved(c.m, times=1), "chain", "sizes"),
    "reobserved_totals": (lambda c: c.totals.reobserved(c.m), "totals", "sizes"),
    "total_species": (lambda c: c.post.total_species(), None, None),
}


def near_the_mean(law):
    mean = law.mean(3)
    return int(mean) if mean.is_finite else 1


QUESTIONS = {
    "mean": lambda law, digits: law.mean(digits),
    "variance": lambda law, digits: law.variance(digits),
    "interval": lambda law, digits: law.interval(),
    "highest_density": lambda law, digits: law.highest_density(),
    "pmf": lambda law, digits: law.pmf(near_the_mean(law), digits),
    "cdf": lambda law, digits: law.cdf(near_the_mean(law), digits),
    "table": lambda law, digits: law.table(digits, high=law.low + 1000 if law.high is sympy.oo != law.low else None),
}
CALLS = {
    "log_likelihood": (lambda c: c.model.log_likelihood(c.sample, c.digits), None),
    "block_sizes": (lambda c: c.model.block_sizes(c.n, c.k).marginal([1, 2], c.digits), "totals"),
    "block_sizes_any": (lambda c: c.model.block_sizes(c.n).marginal([1, 2], c.digits), "chain"),
    "simulate": (lambda c: c.model.simulate(c.m, 1), "simulate"),
    "joint": (lambda c: c.post.new_species_and_individuals(c.m).pmf(c.m // 4, c.m // 2, c.digits), None),
    "confined_to": (lambda c: c.post.confined_to([histogram(c.n, c.k)[-1][0]], c.m, c.digits), "chain"),
    "discovery": (lambda c: c.post.discovery(c.m, c.digits), "chain"),
    "discovery_twice": (lambda c: c.post.discovery(c.m, c.digits, times=2), "chain"),
    "frequency_count": (lambda c: c.totals.frequency_count(c.m, 2, c.digits), "chain"),
} | {
    f"{name}.{question}": (
        lambda c, law=law, ask=ask: ask(law(c), c.digits),
        of_moments if question in ("mean", "variance") else of_chances,
    )
    for name, (law, of_moments, of_chances) in LAWS.items()
    for question, ask in QUESTIONS.items()
}


def timed(prepare, cap):
    """The processor time of the call that ``prepare`` returns, in a new process, and why it failed if it did."""
    ours, theirs = multiprocessing.Pipe()

    def run():
        work = prepare()
        signal.setitimer(signal.ITIMER_PROF, cap)
        start, fault = time.process_time(), ""
        try:
            work()
        except Exception as error:
            fault = f"{'refused' if isinstance(error, gs.GibbsError) else 'FAILED'}: {error!s:.70}"
        theirs.send((time.process_time() - start, fault))

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    return ours.recv() if ours.poll() else (cap, "stopped")


def cell(model, n, k, m, call, digits=DIGITS):
    return partial(CALLS[call][0], Case(MODELS[model](n, k), n, k, m, digits))


def peer(kind, n, k, m):
    return partial(PEERS[kind], *map(float, fitted(n, k)), n, k, m)


def headline():
    """Each row: its name, and how to prepare our call and the peer's."""
    (n, k), tomato = FIRST, histogram(*FIRST)

    def row(name, model, call, theirs=None, m=n, size=FIRST):
        return name, partial(cell, model, *size, m, call), theirs or partial(peer, CALLS[call][1], *size, m)

    def half(theta):
        return gs.PitmanYor("1/2", theta)

    ngg = partial(partial, float_peers.ngg_reobserved_mean, float(ALPHA), 700, tomato, n)
    mixture = partial(partial, float_peers.mixture_mean, -float(ALPHA), 2 * k, n, k, n)
    small, large = half(1).given([3, 1]).new_species(10**4), {"m": 100000, "size": (100000, 5000)}
    return [
        row("`reobserved(n).interval()` from sizes, Pitman-Yor", "pitman-yor", "reobserved.interval"),
        row("`new_species(n, times=1).interval()`, Pitman-Yor", "pitman-yor", "new_species_once.interval"),
        row("`new_species(10n).table(digits=15)`, Pitman-Yor", "pitman-yor", "new_species.table", m=10 * n),
        row("own weights: the mean at m = 10n", "own", "new_species.mean", m=10 * n),
        row("own weights: `reobserved(n).mean()`", "own", "reobserved.mean", ngg),
        row("geometric mixture: `new_species(n).mean()`", "mixture", "new_species.mean", mixture),
        row("geometric mixture: `simulate(n)`", "mixture", "simulate"),
        row("normalized generalized gamma: `reobserved(n).mean()`", "ngg", "reobserved.mean", ngg),
        row("the same: `reobserved(n).variance()`", "ngg", "reobserved.variance", ngg),
        row(
            "`reobserved(n).mean()` from n = 10^5, k = 5000, Dirichlet", "dirichlet", "reobserved_totals.mean", **large
        ),
        row("the same, Pitman-Yor", "pitman-yor", "reobserved_totals.mean", **large),
        row("Pitman-Yor `simulate(10**6)`", "pitman-yor", "simulate", m=10**6),
        (
            "`species(10**5).highest_density()` at α = 1/2, θ = -1/4, against ours at θ = 1/4",
            lambda: half("-1/4").species(10**5).highest_density,
            lambda: half("1/4").species(10**5).highest_density,
        ),
        (
            "`new_species(10**4).cdf(100, digits=1000)` after four individuals, against our exact value",
            lambda: partial(small.cdf, 100, 1000),
            lambda: partial(small.cdf, 100),
        ),
    ]


def show(name, ours, theirs):
    seconds, fault = ours
    ratio = seconds / max(theirs, FLOOR_SECONDS)
    print(f"| {name} | {seconds:.2g} s {fault}".rstrip(), f"| {theirs:.2g} s | {ratio:.2g} |", flush=True)
    return ratio


def report_headline(cap):
    print("| work | ours | floats | ours/floats |\n| --- | --- | --- | --- |")
    ratios = [show(name, timed(ours, cap), timed(theirs, cap)[0]) for name, ours, theirs in headline()]
    print(f"\nThe median ratio is {statistics.median(ratios):.2g}, and the greatest {max(ratios):.2g}.\n")


def report_grid(options):
    cells = [
        (f"{model} {n} {label} {call}", model, n, k, multiple * n, call)
        for n, k in SIZES[options.sizes]
        for label, multiple in (("n", 1), ("10n", 10))
        for call in CALLS
        for model in MODELS
    ]
    cells = [each for each in cells if re.search(options.only, each[0])]
    peer_seconds = cache(lambda kind, *sizes: timed(partial(peer, kind, *sizes), options.cap)[0] if kind else 0)
    models, rows, deadline = cache(lambda model, n, k: MODELS[model](n, k)), [], time.monotonic() + options.budget
    for name, model, n, k, m, call in cells:
        if time.monotonic() > deadline:
            break
        case = Case(models(model, n, k), n, k, m, None if options.exact else DIGITS)
        ours = timed(partial(partial, CALLS[call][0], case), options.cap)
        rows.append((name, ours, peer_seconds(CALLS[call][1], n, k, m)))
    rows.sort(key=lambda row: (not row[1][1], -row[1][0] / max(row[2], FLOOR_SECONDS)))
    print("| cell | ours | floats | ours/floats |\n| --- | --- | --- | --- |")
    for row in rows[: options.worst]:
        show(*row)
    faults = Counter(fault.partition(":")[0] for _, (_, fault), _ in rows if fault)
    median = statistics.median(seconds / max(theirs, FLOOR_SECONDS) for _, (seconds, _), theirs in rows)
    print(f"\nOf {len(cells)} cells, {len(rows)} were run. The median ratio is {median:.2g}.", end=" ")
    print(f"{faults['refused']} were refused, {faults['stopped']} stopped, and {faults['FAILED']} failed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--headline", action="store_true", help="print only the headline rows")
    parser.add_argument("--only", help="a regular expression that a cell's name must hold")
    parser.add_argument("--sizes", choices=SIZES, default="first")
    parser.add_argument("--exact", action="store_true")
    parser.add_argument("--cap", type=float, default=2, help="seconds of processor time for one cell")
    parser.add_argument("--budget", type=float, default=math.inf, help="seconds after which no further cell starts")
    parser.add_argument("--worst", type=int, default=40, help="how many rows of the grid to print")
    options = parser.parse_args()
    if options.only is None:
        report_headline(cap=20)
        # The whole command stays under six minutes.
        options.only, options.budget = " n " if options.sizes == "first" else "", min(options.budget, 310)
    if not options.headline:
        report_grid(options)


if __name__ == "__main__":
    main()
