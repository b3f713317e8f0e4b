"""``gibbs evaluate``: the value of a user's own formula."""

import json

import click
import sympy

from ..errors import GibbsError
from ..evaluation import Formula
from ..text import whole_text
from ..text.parsing import parse_sides
from .formats import value_record, value_text
from .options import FORMULA_SETTINGS, formula_text, value_of

JSON_VERSION = 1


@click.command(context_settings=FORMULA_SETTINGS)
@click.argument("text")
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--falling", is_flag=True, help="Read (x)_n as a falling factorial.")
@click.option("--digits", type=int, help="Give so many certified digits instead of an exact value.")
@click.option("--full", is_flag=True, help="Write a long fraction out whole.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every digit.")
def evaluate(
    text: str, assignments: tuple[str, ...], falling: bool, digits: int | None, full: bool, as_json: bool
) -> None:
    """Evaluate a formula in plain text or LaTeX (- reads standard input). Of an equation, its last side.

    \b
      gibbs evaluate 'stirling(n, k, 1/2)' n=10 k=3
    """
    formula: sympy.Expr = parse_sides(formula_text(text), falling)[-1]
    names = {symbol.name for symbol in formula.free_symbols}
    values = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals or name not in names:
            raise GibbsError(
                f"{assignment!r} is not NAME=VALUE for a symbol of the formula: {', '.join(sorted(names))}"
            )
        if name in values:
            raise GibbsError(f"{name} is given a value twice")
        values[name] = value_of(value, real=False)
    result = Formula(formula).value(values, digits)
    if as_json:
        record = {"version": JSON_VERSION, "read_as": whole_text(formula), "digits": digits}
        click.echo(json.dumps(record | value_record(result, digits), indent=2))
    else:
        click.echo(value_text(result, digits, full))
