"""``gibbs verify``: the verdicts on the papers' equations, the models' shortcuts, or a file of your own records."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import click

from ..arithmetic import progress
from ..errors import GibbsError
from ..papers.appendix import Appendix
from ..papers.catalogue import RECORDS
from ..papers.report import report
from ..papers.results import Result, detail_lines, formula_latex, formula_text, summary_lines
from ..papers.selection import declarations, is_file, results, selected
from ..proving.prover import TIMEOUT
from . import appendices
from .exits import Exit, require_new, write_new
from .formats import point_record

JSON_VERSION = 1


@click.command()
@click.argument("names", nargs=-1, metavar="[ID | PAPER | FILE]...")
@click.option("--steps/--no-steps", default=None, help="Show the proofs.  [default: for ids]")
@click.option(
    "--suggest/--no-suggest", default=None, help="Search for fixes to what is refuted.  [default: for ids, files]"
)
@click.option("--model", help='The model of a file, such as "PitmanYor(sigma, theta)".')
@click.option("--define", multiple=True, metavar="'LEFT := RIGHT'", help="Notation for a whole file.")
@click.option("--assume", multiple=True, metavar="CONDITIONS", help="Conditions for a whole file.")
@click.option("--timeout", type=float, default=TIMEOUT, show_default=True, help="Seconds for each identity.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the certificates.")
@click.option("--latex", is_flag=True, help="Print a LaTeX appendix, with the proofs.")
@click.option("--markdown", is_flag=True, help="Print a Markdown appendix, with the proofs.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this new file, and the certificates of an appendix beside it.",
)
def verify(
    names: tuple[str, ...],
    steps: bool | None,
    suggest: bool | None,
    model: str | None,
    define: tuple[str, ...],
    assume: tuple[str, ...],
    timeout: float,
    as_json: bool,
    latex: bool,
    markdown: bool,
    output: Path | None,
) -> None:
    """Check the displays of a paper in LaTeX or Markdown, a TOML file of records, or the toolkit's own formulas.

    The exit code is 0 if each has the status on record, known errata included. Otherwise it is 3 if all the
    surprises are only undecided, checked or unread, and else 1.

    \b
      gibbs verify paper.tex --model "PitmanYor(sigma, theta)"
      gibbs verify finite-types/11
      gibbs verify marginals --json
      gibbs verify paper.toml --latex --output appendix.tex
    """
    if as_json + latex + markdown > 1:
        raise GibbsError("give at most one of --json, --latex and --markdown")
    if output:
        require_new(output)
    beside = appendices.file_beside(output) if latex or markdown else None
    records = selected(names, declarations(model, define, assume))
    if steps is None:
        steps = bool(names) and all(name in RECORDS for name in names)
    if suggest is None:
        suggest = bool(names) and all(name in RECORDS or is_file(name) for name in names)
    is_report = all(record.passage for record in records) and not steps
    each = results(records, suggest, timeout, is_command=True)
    is_silent = is_report or as_json or latex or markdown or output  # until the end
    running, found = tee(progress(each, len(records), "displays") if is_silent else each)
    if as_json:
        _write([_json(running)], output)
    elif latex or markdown:
        appendix = Appendix(beside.name if beside else None)
        appendix.add_results(running)
        appendices.write(appendix, latex, output, beside)
    elif is_report:
        _write(report(list(running)), output)
    else:
        _write(_text(running, steps, max(len(record.id) for record in records)), output)
    raise SystemExit(int(_exit(found)))


def _text(found: Iterable[Result], steps: bool, width: int) -> Iterator[str]:
    """Each result as soon as it is found, and then the counts."""
    counts, surprises = Counter[str](), []
    for result in found:
        yield from (*detail_lines(result), "") if steps else summary_lines(result, width)
        counts[result.status] += 1
        surprises += [] if result.as_recorded else [result.id]
    outcome = f"Not as on record: {', '.join(surprises)}." if surprises else "Each status is the one on record."
    yield "\n" * (not steps) + f"{', '.join(f'{count} {status}' for status, count in counts.most_common())}. {outcome}"


def _json(found: Iterable[Result]) -> str:
    """One object a line."""
    return "[\n" + ",\n".join(json.dumps(_record(result)) for result in found) + "\n]"


def _record(result: Result) -> dict[str, Any]:
    record, correction = result.record, result.correction
    return {
        "version": JSON_VERSION,
        "id": record.id,
        **({"file": result.file, "line": result.line} if record.passage else {}),
        "title": record.title,
        "expected": record.expected,
        "note": record.reading,
        "follows_from": record.follows_from,
        "argument": record.scheme,
        **_verdict(result),
        **({} if correction is None else {"correction": {"change": record.fault, **_verdict(correction)}}),
        "suggestions": [
            {"change": each.change, "source": each.source, **_verdict(each.result)} for each in result.suggestions
        ],
    }


def _verdict(result: Result) -> dict[str, Any]:
    point = result.counterexample
    return {
        "status": result.status,
        "formula": formula_text(result),
        "latex": formula_latex(result.record, result.sides),
        "domain": result.domain,
        "conditions": result.conditions,
        **({} if point is None else {"counterexample": point_record(point)}),
        "cites": list(dict.fromkeys(name for step in result.steps for name in step.verdict.cites)),
        "reason": result.reason,
        "steps": [
            {"why": step.link.why, "status": step.verdict.status, "certificate": step.verdict.certificate}
            for step in result.steps
        ],
    }


def _write(lines: Iterable[str], output: Path | None) -> None:
    if output is None:
        for line in lines:
            click.echo(line)
        return
    write_new(output, "".join(f"{line}\n" for line in lines))


def _exit(found: Iterable[Result]) -> Exit:
    # A result that has the status on record is a surprise only through its correction.
    surprises = [
        result.correction if result.status == result.record.expected else result
        for result in found
        if not result.as_recorded
    ]
    if all(each is not None and each.status in ("undecided", "checked", "unread") for each in surprises):
        return Exit.UNDECIDED if surprises else Exit.OK
    return Exit.REFUTED
