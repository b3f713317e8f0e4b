"""``gibbs predict``: from a sample to certified predictions."""

import csv
import json
import re
import sys
import warnings
from pathlib import Path
from typing import Any

import click
import sympy

import gibbs_symbolic as gs

from .. import display, prediction
from ..arithmetic import decimal_text, exact, fraction_text, whole
from ..errors import GibbsError
from ..prediction import Prediction, Row, Summary
from .exits import require_new
from .options import ModelChoice, count_of, file_options, items_of, model_options, require_quantile_sizes, value_of

JSON_VERSION = 1


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--n", "-n", metavar="COUNT", help="The number of individuals, if there is no file.")
@click.option("--k", "-k", metavar="COUNT", help="The number of species among them.")
@click.option("--m", "-m", "more", multiple=True, metavar="LIST", help="Further individuals: 1000,n,10n.  [default: n]")
@model_options
@file_options
@click.option("--level", default="0.95", show_default=True, help="The probability of each equal-tailed interval.")
@click.option("--digits", type=int, help="Certified significant digits.  [default: 8 in a table, else 15]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, one row for each m.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Also draw the discovery curve there.")
def predict(
    file: Path | None,
    n: str | None,
    k: str | None,
    more: tuple[str, ...],
    model: ModelChoice,
    reading: dict[str, Any],
    level: str,
    digits: int | None,
    as_json: bool,
    as_csv: bool,
    plot: Path | None,
) -> None:
    """Predict what m more individuals will bring, from a FILE of counts or from --n and --k.

    A model whose parameters are not given is fitted by maximum likelihood. Every digit printed is certified and
    every interval is exact; a figure that cannot be certified is left out, with the reason.

    \b
      gibbs predict counts.csv --model pitman-yor -m n,10n
      gibbs predict --n 2586 --k 1825 --alpha 0.612 --theta 741 -m 1000 --json
    """
    if as_json and as_csv:
        raise GibbsError("choose one of --json and --csv")
    if (file is None) == (n is None) or (n is None) != (k is None):
        raise GibbsError("give either a FILE, or both --n and --k")
    if plot:
        require_new(plot)
        display.require_plots(plot)
    counts = {name: count_of(text) for name, text in (("n", n), ("k", k)) if text is not None}
    items = [item for text in more for item in items_of(text, may_be_one=True)] or ["n"]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        sample = None if file is None else gs.read_sample(file, **reading)
        chosen = model.build() if model.parameters else model.model_class.fit(sample, **counts)
    posterior = chosen.given(sample, **counts)
    if digits is None:
        digits = 15 if as_json or as_csv else 8
    sizes = [_size(item, posterior.n) for item in items]
    require_quantile_sizes(posterior.n, *sizes)
    if plot and not any(sizes):
        raise GibbsError("--plot needs an m of at least 1")
    result = prediction.predict(posterior, sizes, value_of(level), digits)
    notes = [*(str(warning.message) for warning in caught), *result.notes]
    if as_json:
        click.echo(json.dumps(_record(result, not model.parameters, notes), indent=2))
    elif as_csv:
        _print_csv(result, notes)
    else:
        _print_table(result, not model.parameters, notes)
    if plot:
        posterior.plot(max(row.m for row in result.rows), result.level, path=plot)


def _size(word: str, n: int) -> int:
    """A count, or a formula in n that is rounded down. 1/2n is half of n."""
    multiple = re.fullmatch(r"([\d./]*)n", word)
    size = exact(multiple[1] or 1, "m") * sympy.Symbol("n") if multiple else exact(count_of(word), "m")
    if {symbol.name for symbol in size.free_symbols} - {"n"}:
        raise GibbsError(f"m must be a whole number or a multiple of n, not {word!r}")
    return whole(sympy.floor(gs.evaluate(size, n=n)) if size.free_symbols else size, "m")


def _decimal(value: Any, digits: int) -> str | None:
    """Text, because a reader of floats would lose digits, and turn 1e-5000 into 0."""
    if value is None:
        return None
    return decimal_text(value, digits).removesuffix(".0") if value.is_finite else "inf"


def _summary(summary: Summary, digits: int) -> dict[str, Any]:
    lower, upper = summary.interval or (None, None)
    mean, deviation = (_decimal(value, digits) for value in (summary.mean, summary.standard_deviation))
    return {"mean": mean, "sd": deviation, "lower": lower, "upper": upper}


def _row(row: Row, digits: int) -> dict[str, Any]:
    return {
        "m": row.m,
        **{f"new_species_{name}": value for name, value in _summary(row.new_species, digits).items()},
        "discovery": _decimal(row.discovery, digits),
        "reobserved_mean": _decimal(row.reobserved, digits),
    }


def _record(result: Prediction, fitted: bool, notes: list[str]) -> dict[str, Any]:
    posterior, model, digits = result.posterior, result.posterior.model, result.digits
    return {
        "version": JSON_VERSION,
        "sample": {"n": posterior.n, "k": posterior.k},
        "model": {
            "name": type(model).__name__,
            "parameters": {name: str(value) for name, value in model.values.items()},
            "description": repr(model),
            "fitted": fitted,
            "log_likelihood": _decimal(result.log_likelihood, digits),
        },
        "level": fraction_text(result.level),
        "digits": digits,
        "predictions": [_row(row, digits) for row in result.rows],
        "total_species": result.total_species and _summary(result.total_species, digits),
        "notes": notes,
    }


def _print_csv(result: Prediction, notes: list[str]) -> None:
    total = _summary(result.total_species, result.digits) if result.total_species else {}
    common = {f"total_species_{name}": value for name, value in total.items()}
    common |= {"n": result.posterior.n, "k": result.posterior.k, "model": result.posterior.model}
    common |= {"level": decimal_text(result.level)}
    rows = [_row(row, result.digits) | common for row in result.rows]
    writer = csv.DictWriter(sys.stdout, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    for note in notes:
        click.echo(f"Note: {note}", err=True)


def _print_table(result: Prediction, fitted: bool, notes: list[str]) -> None:
    posterior, digits = result.posterior, result.digits
    interval = f"{_decimal(100 * result.level, 15)}% interval"
    click.echo(f"Sample: n = {posterior.n} individuals, k = {posterior.k} species")
    click.echo(f"Model: {posterior.model}")
    if fitted:
        shown = (f"{name} = {_decimal(value, 15)}" for name, value in posterior.model.values.items() if value != 0)
        click.echo(f"Fitted by maximum likelihood: {', '.join(shown)}")
    if result.log_likelihood is not None:
        click.echo(f"Log-likelihood: {_decimal(result.log_likelihood, digits)}")
    lines = [["m", "new species", "sd", interval, "P(next is new)", "old seen again"]]
    for row in result.rows:
        others = (_decimal(value, digits) or "-" for value in (row.discovery, row.reobserved))
        lines.append([str(row.m), *_cells(row.new_species, digits), *others])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    click.echo("\n" + "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines))
    if result.total_species:
        mean, deviation, ends = _cells(result.total_species, digits)
        click.echo(f"\nTotal number of species: mean {mean}, sd {deviation}, {interval} {ends}")
    for note in notes:
        click.echo(f"\nNote: {note}")


def _cells(summary: Summary, digits: int) -> list[str]:
    mean, deviation, lower, upper = _summary(summary, digits).values()
    return [mean or "-", deviation or "-", f"{lower} to {upper}" if summary.interval else "-"]
