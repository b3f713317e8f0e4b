"""``gibbs prove``: a verdict on an identity, a closed form or a recurrence of a sum, or the check of a certificate."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import sympy
from sympy.core.function import AppliedUndef

import gibbs_symbolic as gs

from ..errors import ClosedFormNotFound, GibbsError, NoClosedForm, OutOfScope
from ..papers.appendix import Appendix
from ..proving.prover import TIMEOUT
from ..text import assignments_text, is_named_quantity, whole_text
from ..text.chains import Link
from ..text.displays import Display, read_display
from ..text.parsing import declared
from ..text.subscripted import entry_of
from . import appendices, certificates
from .exits import Exit, Failure, require_new
from .formats import verdict_record
from .options import FORMULA_SETTINGS, formula_text
from .output import printable

JSON_VERSION = 1
Record = dict[str, Any]

# From worst to best: a chain of equations has the status of its worst link.
_EXITS = {
    "refuted": Exit.REFUTED,
    "rejected": Exit.REFUTED,
    "none exists": Exit.REFUTED,
    "undecided": Exit.UNDECIDED,
    "checked": Exit.UNDECIDED,
    "proved": Exit.OK,
    "accepted": Exit.OK,
}
_LABELS = {
    "read_as": "read as",
    "statement": "proves",
    "closed_form": "closed form",
    "recurrence": "recurrence",
    "domain": "for",
    "conditions": "provided",
    "counterexample": "at",
    "reason": "because",
}
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(context_settings=FORMULA_SETTINGS)
@click.argument("text", required=False)
@click.option("--integer", multiple=True, metavar="NAMES", help="Symbols that range over all the integers: n,k.")
@click.option("--real", multiple=True, metavar="NAMES", help="Symbols that are real, even where they look like counts.")
@click.option("--assume", multiple=True, metavar="TEXT", help="Inequalities: '1 <= k <= n, 0 < gamma < 1'.")
@click.option(
    "--model", metavar="TEXT", help="The model that gives P, E and Var their meaning: 'PitmanYor(sigma, theta)'."
)
@click.option("--define", multiple=True, metavar="TEXT", help="Your own notation: '|s(n,k)| := stirling(n, k, 0)'.")
@click.option("--falling", is_flag=True, help="Read (x)_n and x_{(n)} as falling factorials.")
@click.option("--timeout", type=float, default=TIMEOUT, show_default=True, help="Seconds for each search.")
@click.option("--suggest", is_flag=True, help="If it is refuted, look for small edits that are proved.")
@click.option("--closed-form", is_flag=True, help="TEXT is a sum: find its closed form.")
@click.option("--recurrence", metavar="NAME", help="TEXT is a sum: find its recurrence in this symbol.")
@click.option("--steps", is_flag=True, help="Show the proof.")
@click.option("--save", type=_FILE, help="Write the certificate to this new file.")
@click.option("--check", type=_FILE, help="Check a saved certificate, and show what it proves.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--latex", is_flag=True, help="Print the proof in LaTeX.")
@click.option("--markdown", is_flag=True, help="Print the proof in Markdown.")
@click.option("--output", "-o", type=_FILE, help="Write that to this new file, and the certificates beside it.")
def prove(
    text: str | None,
    integer: tuple[str, ...],
    real: tuple[str, ...],
    assume: tuple[str, ...],
    model: str | None,
    define: tuple[str, ...],
    falling: bool,
    timeout: float,
    suggest: bool,
    closed_form: bool,
    recurrence: str | None,
    steps: bool,
    save: Path | None,
    check: Path | None,
    as_json: bool,
    latex: bool,
    markdown: bool,
    output: Path | None,
) -> None:
    """Prove or refute an equation or an inequality in plain text or LaTeX (- reads standard input).

    A symbol that stands as a count is taken to be an integer, at least 0, and any other to be real. The exit code
    is 0 if proved, 1 if refuted, 2 for bad input and 3 if undecided.

    \b
      gibbs prove 'sum(binomial(n,k)^2, k, 0, n) = binomial(2n, n)' --steps
      gibbs prove '\\sum_{k=1}^n \\binom{n}{k} (1-g)_{k-1} (g)_{n-k} = (1+g)_{n-1}' --assume 'n >= 1, 0 < g < 1'
      gibbs prove 'E[K_n] = sum(theta/(theta + i), i, 0, n - 1)' --model 'Dirichlet(theta)'
      gibbs prove 'sum(binomial(n,k)^3, k, 0, n)' --recurrence n
    """
    if (text is None) == (check is None) or (check and save):
        raise GibbsError("give either an equation, such as 'LHS = RHS', or --check FILE alone")
    is_written = latex or markdown
    if as_json + latex + markdown > 1 or (output and not is_written):
        raise GibbsError("give at most one of --json, --latex and --markdown; --output goes with the last two")
    if is_written and (check or recurrence or suggest or (output and save)):
        raise GibbsError("--latex and --markdown take no --check, --recurrence or --suggest, nor --save with --output")
    beside = appendices.file_beside(output)
    unchecked: tuple[str, ...] = ()
    if check:
        claims = certificates.checked(check)
        rejected = {"status": "rejected", "reason": "it is malformed, or a step of its proof fails"}
        records = [{"status": "accepted", **claim} for claim in claims] if claims else [rejected]
    else:
        if save:
            require_new(save)
        symbols = declared(integer, real)
        display = read_display(formula_text(text or ""), assume, define, model is not None, falling, symbols)
        _require_used(symbols, display)
        unchecked = display.unchecked
        if closed_form or recurrence:
            sides = [side for side in display.sides if not is_named_quantity(side)]
            if len(sides) != 1 or (closed_form and recurrence):
                raise GibbsError("give one expression with no equals sign, and one of --closed-form and --recurrence")
            if model is not None:
                raise GibbsError("--model goes with a statement; for the formula of a quantity, use gibbs derive")
            records = [_derived(sides[0], recurrence, list(display.chains[0].conditions), timeout)]
        elif not all(chain.signs for chain in display.chains):
            raise GibbsError("an equation is needed, with a formula on each side; for one sum, try --closed-form")
        else:
            records = [_link(link, model, timeout, suggest) for link in display.links]
    if is_written:
        _write_proofs(records, unchecked, latex, output, beside or save)
    else:
        _print([_with_verdict(record, steps or as_json, as_json) for record in records], unchecked, steps, as_json)
    _finish(records, save)


def _require_used(symbols: Collection[str], display: Display) -> None:
    parts = [*display.sides, *(each for chain in display.chains for each in chain.conditions)]
    known = {symbol.name for part in parts for symbol in part.atoms(sympy.Symbol)}
    sequences = {call.name for side in display.sides for call in side.atoms(AppliedUndef)}
    sequences |= {entry.letter for name in known if (entry := entry_of(name))}
    entries = {name for name in symbols if (entry := entry_of(name)) and entry.letter in sequences}
    if unknown := sorted(set(symbols) - known - entries):
        raise GibbsError(f"the formula has no symbol {unknown[0]!r}; its symbols are {', '.join(sorted(known))}")


def _link(link: Link, model: str | None, timeout: float, suggest: bool) -> Record:
    verdict = gs.prove(link.statement, assuming=link.conditions, timeout=timeout, model=model)
    record: Record = {"status": verdict.status, "verdict": verdict}
    if verdict.lemmas:
        record["lemmas"] = [lemma.certificate for lemma in verdict.lemmas]
    if suggest and record["status"] == "refuted" and link.statement.is_Equality and model is None:
        fixes = gs.suggest(*link.statement.args, link.conditions, timeout)
        record["suggestions"] = [{"change": fix.change, "verdict": fix.verdict} for fix in fixes]
    return record


def _closed_form(expr: sympy.Expr, assuming: list[sympy.Rel], timeout: float) -> Record:
    result = gs.closed_form(expr, assuming, timeout)
    verdict = gs.prove(expr, result, assuming, timeout)
    found = {"read_as": whole_text(expr), "closed_form": whole_text(result), "latex": gs.latex(result)}
    return {"status": verdict.status, "verdict": verdict, **found}


def _recurrence(expr: sympy.Expr, name: str, assuming: list[sympy.Rel], timeout: float) -> Record:
    variable = next((symbol for symbol in expr.free_symbols if symbol.name == name), None)
    if variable is None:
        raise GibbsError(f"--recurrence needs a free symbol of the formula, and {name!r} is not one")
    found = gs.recurrence(expr, variable, assuming, timeout)
    return {
        "status": "proved",
        "read_as": whole_text(expr),
        "recurrence": repr(found),
        "coefficients": [whole_text(coefficient) for coefficient in found.coefficients],
        "rhs": whole_text(found.rhs),
        "start": whole_text(found.start),
        "initial": {whole_text(n): whole_text(value) for n, value in found.initial.items()},
        "domain": found.domain,
        "conditions": list(found.conditions),
        "certificate": found.certificate,
    }


def _derived(expr: sympy.Expr, name: str | None, assuming: list[sympy.Rel], timeout: float) -> Record:
    try:
        return _recurrence(expr, name, assuming, timeout) if name else _closed_form(expr, assuming, timeout)
    except (NoClosedForm, ClosedFormNotFound, OutOfScope) as error:
        status = "none exists" if isinstance(error, NoClosedForm) else "undecided"
        return {"status": status, "read_as": whole_text(expr), "reason": str(error)}


def _with_verdict(record: Record, with_steps: bool, as_json: bool) -> Record:
    """The record with the fields of its verdict, and of each suggestion's, in the place of the verdict itself."""
    own = {key: value for key, value in record.items() if key != "verdict"}
    if "suggestions" in own:
        own["suggestions"] = [_with_verdict(fix, with_steps, as_json) for fix in own["suggestions"]]
    if "verdict" in record and not as_json:
        own["counterexample"] = assignments_text(record["verdict"].counterexample or {})
    return verdict_record(record["verdict"], with_steps) | own if "verdict" in record else own


def _worst(records: list[Record]) -> Record:
    return min(records, key=lambda record: list(_EXITS).index(record["status"]))


def _write_proofs(
    records: list[Record], unchecked: tuple[str, ...], is_latex: bool, output: Path | None, file: Path | None
) -> None:
    if "verdict" not in records[0]:
        raise Failure(f"{records[0]['status']}: {records[0]['reason']}", _EXITS[records[0]["status"]])
    is_saved = output or _worst(records)["status"] == "proved"
    appendix = Appendix(file.name if file and is_saved else None)
    *verdicts, last = (record["verdict"] for record in records)
    appendix.add_verdicts([*verdicts, replace(last, unchecked=unchecked)])
    appendices.write(appendix, is_latex, output, file if output else None)


def _print(records: list[Record], unchecked: tuple[str, ...], steps: bool, as_json: bool) -> None:
    worst = _worst(records)
    if as_json:
        links = {"links": records} if len(records) > 1 else {}
        click.echo(json.dumps({"version": JSON_VERSION, **worst, **links, "unchecked": unchecked}, indent=2))
    else:
        blocks = ["\n".join(_lines(record, steps)) for record in records]
        if worst["status"] != "proved" and len(records) > 1:
            blocks.append(f"The whole statement is {worst['status']}, as its worst link is.")
        click.echo("\n\n".join([*blocks, *(f"not checked: {each}" for each in unchecked)]))


def _finish(records: list[Record], save: Path | None) -> None:
    worst = _worst(records)
    if save and worst["status"] == "proved":
        proofs = (
            record["verdict"].certificates if "verdict" in record else [record["certificate"]] for record in records
        )
        certificates.save([each for proof in proofs for each in proof], save)
    elif save:
        click.echo(printable(f"Nothing is proved, so {save} was not written."), err=True)
    raise SystemExit(int(_EXITS[worst["status"]]))


def _lines(record: Record, steps: bool) -> list[str]:
    lines = [record["status"]]
    for key, label in _LABELS.items():
        value = record.get(key)
        if value:
            lines.append(f"  {label}: {value if isinstance(value, str) else '; '.join(value)}")
    if "suggestions" in record:
        fixes = [f"  proved if you {fix['change']}: {fix['read_as']}" for fix in record["suggestions"]]
        lines += fixes or ["  no small edit of it was proved"]
    return lines + [f"    {step}" for step in record.get("steps", ()) if steps]
