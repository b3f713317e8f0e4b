"""The prover beside Maxima and SymPy, on the problems of tests/proving/identities.json.

Run from the project's root: python benchmarks/proofs.py [--sympy]
It needs Debian's maxima and maxima-share. Times are by the clock, without start-up or imports.
"""

import multiprocessing
import re
import shutil
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import sympy
from harness import Measured, in_python, median

sys.path.insert(0, str(Path(__file__).parents[1]))

from gibbs_symbolic.checker.statements import read_statement
from gibbs_symbolic.errors import NoClosedForm
from gibbs_symbolic.proving import closed_form, prove
from gibbs_symbolic.proving.statements.claims import Claim
from gibbs_symbolic.proving.tactics.operators import MAX_ORDER, Operators
from gibbs_symbolic.terms.cases import Goal
from tests.proving.identities import PROBLEMS, read

# A peer is stopped after this many seconds on one problem, and is charged that much.
CAP = 20
STATEMENTS = [read(problem) for problem in PROBLEMS]
FACTORIALS = {
    sympy.rf: lambda x, n: sympy.Function("factorial")(x + n - 1) / sympy.Function("factorial")(x - 1),
    sympy.ff: lambda x, n: sympy.Function("factorial")(x) / sympy.Function("factorial")(x - n),
    sympy.gamma: lambda x: sympy.Function("factorial")(x - 1),
}


def in_maxima_syntax(expr: Any) -> str:
    """Maxima's summation packages need factorials, not gamma functions or Pochhammer symbols."""
    for function, spelling in FACTORIALS.items():
        expr = expr.replace(function, spelling)

    def nested(body: Any, *limits: Any) -> Any:
        return sympy.Function("sum")(nested(body, *limits[:-1]), *limits[-1]) if limits else body

    return re.sub(r"\boo\b", "inf", str(expr.replace(sympy.Sum, nested)))


def in_maxima(setup: str, call: str) -> Measured:
    """The time of one call in a new Maxima, and whether it asked a question, which is answered with an error."""
    script = (
        ':lisp (defun retrieve (message flag) (setq $asked t) (merror "a question"))\n'
        ":lisp (defun $now () (si::gettimeofday))\n"
        f'asked: false$ {setup} start: now()$ errcatch({call})$ print("seconds", now() - start, asked)$\n'
    )
    try:
        run = subprocess.run(["maxima", "--very-quiet"], input=script, text=True, capture_output=True, timeout=CAP + 5)
    except subprocess.TimeoutExpired:
        return Measured(CAP, False)
    seconds, asked = re.findall(r"seconds (\S+) (\S+)", run.stdout)[-1]
    return Measured(min(CAP, float(seconds)), asked == "true")


def telescoping_variable(statement: dict[str, Any]) -> str:
    """Find the relation: Gosper's problem, then Zeilberger's at rising orders."""
    (side, _), cell, _ = read_statement(statement)
    operators = Operators(Goal(side, cell))
    n = operators.variables()[0]
    next(filter(None, (operators.find(next(operators.shift_sets(n, order))) for order in range(MAX_ORDER))))
    return cell.ring.names[n]


def away_from_edges(total: Any, assuming: list[Any]) -> dict[str, Any]:
    """The formal relation does not depend on small values, which Maxima does not look at either."""
    large = [symbol >= 4 for symbol in total.free_symbols if symbol.is_integer]
    return Claim(total, sympy.S.Zero, [*assuming, *large]).statement()


def telescoping() -> None:
    ratios = {}
    for problem, (lhs, _, assuming) in zip(PROBLEMS, STATEMENTS, strict=True):
        single = isinstance(lhs, sympy.Sum) and len(lhs.limits) == 1 and not lhs.function.has(sympy.Sum)
        if problem["truth"] and single and problem["integers"]:
            ours = median(
                partial(in_python, partial(telescoping_variable, away_from_edges(lhs, assuming)), str), runs=3
            )
            call = f"Zeilberger({in_maxima_syntax(lhs.function)}, {lhs.limits[0][0]}, {ours.result})"
            ratios[problem["id"]] = ours.seconds, median(partial(in_maxima, "load(zeilberger)$", call), runs=3).seconds
    middle = statistics.median(peer / ours for ours, peer in ratios.values())
    ours, peer = (statistics.median(times) for times in zip(*ratios.values(), strict=True))
    row(f"the telescoping relation, median of {len(ratios)} sums", "Maxima's `Zeilberger`", ours, peer, 3, middle)
    row("the same for Dougall's 7F6", "the same", *ratios["C11"], 10)


def is_decided(problem: dict[str, Any], lhs: Any, rhs: Any, assuming: list[Any]) -> bool:
    """The right verdict, with its checked certificate; with no right side, the proof that no closed form exists."""
    if rhs is not None:
        return prove(lhs, rhs, assuming).status == ("proved" if problem["truth"] else "refuted")
    try:
        closed_form(lhs)
    except NoClosedForm:
        return True
    return False


def decide_all() -> int:
    return sum(is_decided(problem, *sides) for problem, sides in zip(PROBLEMS, STATEMENTS, strict=True))


def simplify_sum(problem: dict[str, Any], lhs: Any) -> Measured:
    signs = [f"{name} {'>' if sign == 'positive' else '>='} 0" for name, sign in problem["integers"].items()]
    declared = "".join(f"declare({name}, integer)$ " for name in problem["integers"])
    assumed = "".join(f"assume({each})$ " for each in [*signs, *problem["constraints"]])
    return in_maxima(f"load(simplify_sum)$ {declared}{assumed}", f"simplify_sum({in_maxima_syntax(lhs)})")


def sympy_attempt(place: int) -> None:
    lhs, rhs, _ = STATEMENTS[place]
    sympy.simplify(lhs.doit() - (rhs or 0))


def sympy_seconds(place: int) -> float:
    process, start = multiprocessing.get_context("fork").Process(target=sympy_attempt, args=[place]), time.monotonic()
    process.start()
    process.join(CAP)
    process.kill()
    return time.monotonic() - start


def row(work: str, against: str, ours: float, peer: float, target: int | None, ratio: float | None = None) -> None:
    ratio = ratio or peer / ours
    verdict = "" if target is None else f"{target}×" + ", **missed**" * (ratio < target)
    print(f"| {work} | {against} | {ours:.3g} s | {peer:.3g} s | {ratio:,.1f}× | {verdict} |", flush=True)


def main() -> None:
    if shutil.which("maxima") is None:
        raise SystemExit("This comparison needs Maxima: apt-get install maxima maxima-share")
    print("| work | against | ours | peer | ratio | target |\n| --- | --- | --- | --- | --- | --- |")
    telescoping()
    ours = median(partial(in_python, decide_all, int), runs=3)
    if ours.result != len(PROBLEMS):
        raise SystemExit(f"Only {ours.result} of {len(PROBLEMS)} answers are right")
    work = f"all {len(PROBLEMS)} problems decided"
    calls = [simplify_sum(problem, lhs) for problem, (lhs, _, _) in zip(PROBLEMS, STATEMENTS, strict=True)]
    waiting = f"Maxima's `simplify_sum`, with the {sum(call.result for call in calls)} calls that ask a question"
    row(work, f"{waiting} left to wait", ours.seconds, sum(CAP if call.result else call.seconds for call in calls), 10)
    row(work, f"{waiting} cut short", ours.seconds, sum(call.seconds for call in calls), 10)
    if "--sympy" in sys.argv:
        row(work, "SymPy's `doit` and `simplify`", ours.seconds, sum(map(sympy_seconds, range(len(PROBLEMS)))), None)


if __name__ == "__main__":
    main()
