"""Time two ways of doing the same work, cold and side by side.

Each measurement is the time by the clock of one call in a new process, after its imports. Nothing is cached from an
earlier call. A row reports the median of its runs. PARI's own timer is not used, since it leaves out the time that the
system takes to supply memory.
"""

import multiprocessing
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

# Results are compared by their numerators and denominators modulo this prime, so both must be in lowest terms.
PRIME = 2**127 - 1
# A call that takes longer than this is run only once.
LONG_SECONDS = 5.0


class Measured(NamedTuple):
    seconds: float
    result: Any


def fingerprint(values: Any) -> int:
    """One number for a rational, or for a list or mapping of them."""
    if hasattr(values, "values"):
        values = values.values()
    total = 0
    for value in values if isinstance(values, Iterable) else [values]:
        total = ((total * 3 + int(value.numerator % PRIME)) * 5 + int(value.denominator % PRIME)) % PRIME
    return total


def _timed(work: Callable[[], Any], summary: Callable[[Any], Any]) -> Measured:
    start = time.perf_counter()
    result = work()
    return Measured(time.perf_counter() - start, summary(result))


def in_python(work: Callable[[], Any], summary: Callable[[Any], Any] = fingerprint) -> Measured:
    """Run a picklable call in a new interpreter. Its result is summarized off the clock."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_timed, work, summary).result()


def in_pari(call: str) -> Measured:
    """Run a call to a function of peers.gp in a new PARI/GP."""
    if shutil.which("gp") is None:
        raise SystemExit("This comparison needs PARI/GP: apt-get install pari-gp")
    script = (
        f"start = getwalltime(); result = {call}; print(getwalltime() - start);\n"
        'if (type(result) != "t_VEC", result = [result]); total = 0;\n'
        f"foreach(result, x, total = ((total * 3 + numerator(x)) * 5 + denominator(x)) % {PRIME}); print(total);\n"
    )
    command = ["gp", "-q", "-f", "-s", "2G", str(Path(__file__).with_name("peers.gp"))]
    milliseconds, total = subprocess.run(
        command, input=script, text=True, capture_output=True, check=True
    ).stdout.split()
    return Measured(int(milliseconds) / 1000, int(total))


def median(measure: Callable[[], Measured], runs: int) -> Measured:
    measured = [measure()]
    if measured[0].seconds < LONG_SECONDS:
        measured += [measure() for _ in range(runs - 1)]
    return Measured(statistics.median(m.seconds for m in measured), measured[0].result)


class Comparison(NamedTuple):
    work: str
    against: str
    target: float
    ours: Callable[[], Measured]
    peer: Callable[[], Measured]


def report(comparisons: Iterable[Comparison], runs: int) -> bool:
    """Print a Markdown table, and return whether every target is met. Unequal results stop the run."""
    print("| work | against | ours | peer | ratio | target |\n| --- | --- | --- | --- | --- | --- |")
    met = True
    for work, against, target, *sides in comparisons:
        ours, peer = (median(side, runs) for side in sides)
        if ours.result != peer.result:
            raise SystemExit(f"The results differ for: {work}")
        ratio = peer.seconds / ours.seconds
        met &= ratio >= target
        verdict = f"{target:g}×" if ratio >= target else f"{target:g}×, **missed**"
        print(
            f"| {work} | {against} | {ours.seconds:.3g} s | {peer.seconds:.3g} s | {ratio:,.1f}× | {verdict} |",
            flush=True,
        )
    return met
