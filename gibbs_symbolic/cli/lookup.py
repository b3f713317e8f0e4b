"""``gibbs lookup``: one quantity of one model."""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click

import gibbs_symbolic as gs

from ..errors import GibbsError
from .formats import value_record, value_text
from .options import (
    Command,
    ModelChoice,
    count_of,
    file_options,
    model_options,
    require_quantile_sizes,
    value_of,
    values_of,
)

JSON_VERSION = 1

# Each quantity is the method of that name, of the model or of its posterior, and its options are the method's.
OF_MODEL = {
    "weight": "V(n, k).  --n --k",
    "eppf": "The chance of one partition.  --sizes",
    "log-likelihood": "Its logarithm.  --sizes",
    "species": "Law of the number of species.  --n [--times]",
    "block-sizes": "Law of the block sizes in random order.  --n [--k]",
    "one-step": "The prediction rule.  --n --k --size",
    "stick-breaking": "The beta law of the i-th stick.  --i",
}
OF_POSTERIOR = {
    "new-species": "Law of the new species among m more.  --m [--times]",
    "new-individuals": "Law of their individuals.  --m [--new-species]",
    "new-species-and-individuals": "Their joint law.  --m",
    "unseen-species": "Law of the number of species not seen.",
    "total-species": "Law of the number of species in all.",
    "reobserved": "Law of the old species seen again.  --m [--times]",
    "discovery": "Chance that individual n+m+1 is new.  [--m] [--times]",
    "coverage": "Expected sample coverage.  [--m]",
    "frequency-count": "Expected species seen so many times.  --m --times",
    "seating": "Chance of one allocation.  --old [--new]",
    "new-partition": "Chance of these new blocks.  --blocks --m",
    "confined-to": "Chance that only these old blocks recur.  --blocks --m",
}
_ARGUMENTS = {
    "n": "The number of individuals.",
    "k": "The number of species among them.",
    "m": "The number of further individuals.",
    "times": "Count only species seen exactly so many times.",
    "new_species": "Condition on so many new species.",
    "size": "The size of an old block.",
    "i": "The number of a stick.",
}
_LISTS = {
    "sizes": "The sample's block sizes: 3,1,1.",
    "blocks": "The sizes of the blocks asked about.",
    "old": "How many more join each old block.",
    "new": "The sizes of the new blocks.",
}
_QUESTIONS = {
    "pmf": "The probability of this value (J,S for the joint law; a list for block sizes).",
    "cdf": "The probability of at most this value.",
    "factorial_moment": "The falling factorial moment of this order.",
    "quantile": "The least value whose cdf reaches this.",
    "interval": "The equal-tailed interval at this level.",
    "highest_density": "The highest-density set at this level.",
    "marginal": "The chance that the first blocks have these sizes.",
}
_FLAGS = {"mean": "The mean (the default).", "variance": "The variance.", "table": "Every value's probability."}


class Result(NamedTuple):
    name: str
    at: str | None
    value: Any


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _quantity_options(command: Command) -> Command:
    options = [
        *(
            click.option(_flag(name), *[f"-{name}"] * (name in "nkm"), metavar="VALUE", help=text)
            for name, text in _ARGUMENTS.items()
        ),
        *(click.option(_flag(name), metavar="LIST", help=text) for name, text in _LISTS.items()),
        *(click.option(_flag(name), is_flag=True, help=text) for name, text in _FLAGS.items()),
        *(click.option(_flag(name), metavar="VALUE", multiple=True, help=text) for name, text in _QUESTIONS.items()),
        *(click.option(_flag(end), metavar="VALUE", help=f"The {end}est value of --table.") for end in ("low", "high")),
    ]
    for option in reversed(options):
        option(command)
    return command


def _listing(title: str, quantities: dict[str, str]) -> str:
    return "\n".join(["\b", title, *(f"  {name:29}{text}" for name, text in quantities.items())])


@click.command(
    epilog=_listing("Quantities of a model:", OF_MODEL)
    + "\n\n"
    + _listing("Quantities given a sample (--n and --k, --sizes or --file):", OF_POSTERIOR)
)
@click.argument("quantity", metavar="QUANTITY", type=click.Choice([*OF_MODEL, *OF_POSTERIOR], case_sensitive=False))
@model_options
@_quantity_options
@click.option("--file", type=click.Path(dir_okay=False, path_type=Path), help="Read the sample from a file.")
@file_options
@click.option("--digits", type=int, help="Give so many certified digits instead of an exact value.")
@click.option("--full", is_flag=True, help="Write long fractions out whole.")
@click.option("--latex", "as_latex", is_flag=True, help="Print LaTeX.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every digit.")
def lookup(
    quantity: str,
    model: ModelChoice,
    file: Path | None,
    reading: dict[str, Any],
    digits: int | None,
    full: bool,
    as_latex: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Print the exact value of a QUANTITY. A VALUE is a number such as 1/3 or 0.612, or a symbol or a formula.

    \b
      gibbs lookup new-species --gamma 1/2 --n 2586 --k 1825 --m 2000 --pmf 1000 --mean
      gibbs lookup discovery --alpha 0.612 --theta 741 --n 2586 --k 1825 --m 10^9 --digits 20
      gibbs lookup unseen-species --gamma gamma --n n --k k --mean --latex
    """
    if as_json and as_latex:
        raise GibbsError("choose one of --json and --latex")
    typed = {name: text for name, text in options.items() if text not in (None, False, ())}
    arguments = {name: count_of(typed[name]) for name in _ARGUMENTS if name in typed}
    arguments |= {name: values_of(typed[name]) for name in _LISTS if name in typed}
    if file is not None:
        if "sizes" in arguments:
            raise GibbsError("give either --sizes or --file, not both")
        arguments["sizes"] = gs.read_sample(file, **reading)
    if typed.keys() & {"quantile", "interval", "highest_density"}:
        require_quantile_sizes(arguments.get("n", 0), arguments.get("m", 0))
    chosen = model.build()
    results = _results(quantity, _answer(quantity, chosen, arguments, digits), typed, digits)
    if as_json:
        record = {
            "version": JSON_VERSION,
            "quantity": quantity,
            "model": {"name": type(chosen).__name__, "parameters": model.parameters},
            "arguments": {name: typed[name] for name in (*_ARGUMENTS, *_LISTS) if name in typed},
            "file": file and str(file),
            "digits": digits,
            "results": [{"name": name, "at": at, **value_record(value, digits)} for name, at, value in results],
        }
        click.echo(json.dumps(record, indent=2))
        return
    for name, at, value in results:
        text = gs.latex(value) if as_latex else value_text(value, digits, full)
        click.echo(f"{name}{'' if at is None else f'({at})'} = {text}")


def _answer(quantity: str, owner: Any, arguments: dict[str, Any], digits: int | None) -> Any:
    """A value or a law, from the method of that name."""
    flags = {name: _flag(name) for name in (*_ARGUMENTS, *_LISTS)}
    if quantity in OF_POSTERIOR:
        sample = {name: arguments.pop(name) for name in ("sizes", "n", "k") if name in arguments}
        if set(sample) not in ({"sizes"}, {"n", "k"}):
            raise GibbsError(f"{quantity} needs a sample: both --n and --k, or else --sizes or --file")
        owner = owner.given(**sample)
        arguments = {"sizes" if name == "blocks" else name: value for name, value in arguments.items()}
        flags["sizes"] = "--blocks"
    method = getattr(owner, quantity.replace("-", "_"), None)
    if method is None:
        raise GibbsError(f"{owner} has no {quantity}")
    parameters = inspect.signature(method).parameters
    if extra := [flags[name] for name in arguments if name not in parameters]:
        raise GibbsError(f"{quantity} does not take {' or '.join(extra)}")
    if missing := [flags[name] for name, p in parameters.items() if p.default is p.empty and name not in arguments]:
        raise GibbsError(f"{quantity} needs {' and '.join(missing)}")
    return method(**arguments, **({"digits": digits} if "digits" in parameters else {}))


def _results(quantity: str, answer: Any, typed: dict[str, Any], digits: int | None) -> Iterator[Result]:
    asked = [name for name in (*_FLAGS, *_QUESTIONS) if name in typed]
    for name in asked:
        if not (hasattr(answer, "pmf") and hasattr(answer, name)):
            raise GibbsError(f"{_flag(name)} does not apply to {quantity}")
    ends = {end: count_of(typed[end]) for end in ("low", "high") if end in typed}
    if ends and not ("table" in asked and hasattr(answer, "items")):
        raise GibbsError("--low and --high go with the --table of a law of one count")
    if isinstance(answer, tuple):
        yield from (Result(name, None, value) for name, value in answer._asdict().items())  # type: ignore[attr-defined]
    elif not hasattr(answer, "pmf"):
        yield Result(quantity, None, answer)
    elif not asked and not hasattr(answer, "mean"):
        raise GibbsError(f"{quantity} has no mean: ask for --pmf")
    else:
        for name in asked or ["mean"]:
            if name == "table":
                rows = answer.table(digits, **ends).items()
                yield from (Result("pmf", str(x).strip("()").replace(" ", ""), chance) for x, chance in rows)
            elif name in _FLAGS:
                yield Result(name, None, getattr(answer, name)(digits))
            else:
                yield from (result for text in typed[name] for result in _question(answer, name, text, digits))


def _question(law: Any, name: str, text: str, digits: int | None) -> Iterator[Result]:
    method = getattr(law, name)
    parameters = inspect.signature(method).parameters
    if "sizes" in parameters:
        point = [values_of(text)]
    elif "j" in parameters:
        point = values_of(text)
        if len(point) != 2:
            raise GibbsError(f"--pmf of the joint law takes two values, J,S, not {text}")
    else:
        point = [value_of(text)]
    if name in ("interval", "highest_density"):
        for first, last in [method(*point)] if name == "interval" else method(*point):
            yield from (Result(f"{name}_lower", text, first), Result(f"{name}_upper", text, last))
    else:
        yield Result(name, text, method(*point) if name == "quantile" else method(*point, digits))
