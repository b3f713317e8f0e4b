"""``gibbs derive``: the formula of a probability or a moment in a model."""

import json
from pathlib import Path
from typing import Any

import click

import gibbs_symbolic as gs

from ..errors import OutOfScope
from ..proving.explaining.narration import BY_DERIVATION, lemma_lines
from ..proving.prover import TIMEOUT
from ..quantities.entry_points import derivation_of
from ..text import whole_text
from ..text.writing.prose import Formula, Line, Prose
from . import certificates
from .exits import Exit, Failure, require_new
from .options import FORMULA_SETTINGS, formula_text
from .output import printable

JSON_VERSION = 1
# The share of the time limit that the search for a recurrence has.
_RECURRENCE = 0.25


@click.command(context_settings=FORMULA_SETTINGS)
@click.argument("quantity")
@click.option("--model", required=True, metavar="TEXT", help="The model: 'PitmanYor(sigma, theta)', 'Gibbs(sigma, V)'.")
@click.option("--assume", multiple=True, metavar="TEXT", help="Inequalities: 'k < n, sigma > 0'.")
@click.option("--define", multiple=True, metavar="TEXT", help="Your own notation: 'mu_n := E[K_n]'.")
@click.option("--timeout", type=float, default=TIMEOUT, show_default=True, help="Seconds for the search.")
@click.option("--steps", is_flag=True, help="Show the proof.")
@click.option(
    "--save", type=click.Path(dir_okay=False, path_type=Path), help="Write the certificates to this new file."
)
@click.option("--latex", "as_latex", is_flag=True, help="Print only the equation, in LaTeX.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def derive(
    quantity: str,
    model: str,
    assume: tuple[str, ...],
    define: tuple[str, ...],
    timeout: float,
    steps: bool,
    save: Path | None,
    as_latex: bool,
    as_json: bool,
) -> None:
    """Derive the shortest proved formula for a quantity in plain text or LaTeX (- reads standard input).

    Where a sum is left, its recurrence is shown too. The exit code is 2 for bad input, and 3 if no derivation is known.

    \b
      gibbs derive 'Var[K_n]' --model 'Dirichlet(theta)'
      gibbs derive 'E[K_m^{(n)} | K_n = k]' --model 'Gnedin(gamma)' --latex
    """
    if as_latex and as_json:
        raise gs.GibbsError("give only one of --latex and --json")
    if save:
        require_new(save)
    try:
        derived = derivation_of(formula_text(quantity), model, assume, timeout, define)
    except OutOfScope as error:
        raise Failure(printable(str(error)), Exit.UNDECIDED) from None
    record = _record(derived, None if as_latex else derived.recurrence(timeout * _RECURRENCE))
    if as_json:
        click.echo(json.dumps(record, indent=2))
    else:
        click.echo(record["latex"] if as_latex else "\n".join(_lines(record, steps)))
    if save and record["certificates"]:
        certificates.save(record["certificates"], save)
    elif save:
        click.echo(printable(f"The formula is the general derivation itself, so {save} was not written."), err=True)


def _record(derived: Any, recurrence: Any) -> dict[str, Any]:
    verdict = derived.verdict
    meaning = Formula((verdict.statement.lhs, derived.meaning.formula))
    steps = Prose((Line((BY_DERIVATION,), meaning), *lemma_lines(derived.lemmas))).text_lines()
    return {
        "version": JSON_VERSION,
        "quantity": whole_text(verdict.statement.lhs),
        "formula": whole_text(derived.formula),
        "latex": gs.latex(verdict.statement),
        "domain": verdict.domain,
        "conditions": list(verdict.conditions),
        "recurrence": recurrence and repr(recurrence),
        "steps": steps,
        "certificates": [lemma.certificate for lemma in derived.lemmas],
    }


def _lines(record: dict[str, Any], steps: bool) -> list[str]:
    notes = {"for": record["domain"], "provided": "; ".join(record["conditions"]), "recurrence": record["recurrence"]}
    lines = [f"{record['quantity']} = {record['formula']}", *(f"  {name}: {x}" for name, x in notes.items() if x)]
    return lines + [f"    {step}" for step in record["steps"] if steps]
