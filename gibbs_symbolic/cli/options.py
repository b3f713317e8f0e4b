"""The options that name a model and a sample, shared by the subcommands."""

import functools
import inspect
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import click

import gibbs_symbolic as gs
from gibbs_symbolic.model_table import MODELS, PARAMETERS

from ..arithmetic import exact, whole
from ..errors import GibbsError, TooLarge

Command = Callable[..., None]
# A formula may start with a minus sign, so commands that take one have no short options.
FORMULA_SETTINGS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

_MOST_DIGITS = 50  # of n and m in the search for a quantile, which takes steps for each digit


def value_of(text: str, real: bool = True) -> Any:
    """An option's value. A plain number is left for the model to read, which spares loading the parser."""
    if re.fullmatch(r"[-+]?[0-9.]+(/[0-9.]+)?", text):
        return text
    if re.fullmatch(r"[-+]?[0-9.]+([, ][0-9.]+)+", text):
        raise GibbsError(f"{text!r} is not one number: write thousands as 1000, and decimals as 1.5")
    value = gs.parse(text)
    if real and getattr(value, "is_number", False) and value.is_extended_real is False:
        raise GibbsError(f"{text!r} is not a real number")
    return value


def count_of(text: str) -> Any:
    """An option's value where it is a number of individuals or species."""
    if re.fullmatch(r"[1-9][0-9]{0,2}\.000", text):
        raise GibbsError(f"{text!r} is ambiguous: write {text.replace('.', '')} or {text[:-4]}")
    return value_of(text)


def items_of(text: str, may_be_one: bool = False) -> list[str]:
    """The items of a list such as ``3,1,1``. If it ``may_be_one`` number, ``2,500`` has two readings."""
    grouped = re.search(r"(?<![^\s,])[0-9]{1,3}([, ][0-9]{3})*[, ]0[0-9]{2}([, ][0-9]{3})*(?![0-9])", text)
    if grouped := grouped or (re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+n?", text.strip()) if may_be_one else None):
        parts = re.split("[, ]", grouped[0])
        several = ", ".join(part.lstrip("0") or "0" for part in parts)
        raise GibbsError(
            f"{grouped[0]!r} is ambiguous: write {''.join(parts)} for one number, or '{several}' for a list"
        )
    return [item for item in re.split(r"[\s,]+(?![^()]*\))", text) if item]


def values_of(text: str) -> list[Any]:
    """The values in a list such as ``3,1,1``."""
    return [count_of(item) for item in items_of(text)]


def require_quantile_sizes(*sizes: Any) -> None:
    if any(size.is_Rational and size > 10**_MOST_DIGITS for size in (exact(size, "n or m") for size in sizes)):
        raise TooLarge(f"for an interval, n and m can be at most 10^{_MOST_DIGITS}; lookup gives means at any size")


@dataclass(frozen=True)
class ModelChoice:
    """A key of `MODELS`, and the parameters as typed. With none of them, a command may fit `model_class`."""

    name: str
    parameters: dict[str, str]

    @property
    def model_class(self) -> Any:
        return getattr(gs, MODELS[self.name].class_name)

    def build(self) -> Any:
        if missing := _missing(self.name, self.parameters):
            raise GibbsError(f"the model {self.name} needs {_flags(missing)}")
        return self.model_class(**{name: _parameter(name, text) for name, text in self.parameters.items()})


def model_options(command: Command) -> Command:
    """Add ``--model`` and the parameters. The command receives them as one argument, ``model: ModelChoice``."""

    @functools.wraps(command)
    def with_model(model: str | None, **options: Any) -> None:
        typed = {name: options.pop(name) for name in PARAMETERS}
        command(model=_choose(model, {name: text for name, text in typed.items() if text is not None}), **options)

    for name, description in reversed(PARAMETERS.items()):
        click.option(f"--{name}", metavar="VALUE", help=description)(with_model)
    names = click.Choice(list(MODELS), case_sensitive=False)
    default = "[default: the one with the parameters given, else gnedin]"
    return click.option("--model", type=names, help=default)(with_model)


def file_options(command: Command) -> Command:
    """Add the options of `read_sample`. The command receives them as one argument, ``reading: dict``."""

    @functools.wraps(command)
    def with_reading(**options: Any) -> None:
        names = ("layout", "site", "total", "sites", "header", "sheet", "encoding", "keep_case")
        reading = {name: options.pop(name) for name in names}
        command(reading=reading, **options)

    layouts = click.Choice(["histogram", "counts", "observations"], case_sensitive=False)
    for option in (
        click.option("--keep-case/--no-keep-case", default=None, help="Whether 'Aa' and 'aa' are two species."),
        click.option("--encoding", default="utf-8-sig", help="The file's encoding, if it is not UTF-8."),
        click.option("--sheet", help="The sheet of a spreadsheet."),
        click.option("--header/--no-header", default=None, help="Whether the file's first row names the columns."),
        click.option("--sites", type=click.Choice(["rows", "columns"]), help="Which way a table of sites lies."),
        click.option("--total", is_flag=True, help="Add up all the sites of a table."),
        click.option("--site", help="The row or column of a table to read."),
        click.option("--layout", type=layouts, help="The file's layout, where its header does not settle it."),
    ):
        option(with_reading)
    return with_reading


def _signature(model: str) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(getattr(gs, MODELS[model].class_name)).parameters


def _missing(model: str, given: dict[str, str]) -> list[str]:
    return [name for name, each in _signature(model).items() if each.default is each.empty and name not in given]


def _choose(model: str | None, given: dict[str, str]) -> ModelChoice:
    fitting = [name for name in ([model] if model else MODELS) if given.keys() <= _signature(name).keys()]
    if model and not fitting:
        raise GibbsError(f"the model {model} takes {_flags(_signature(model))}, and no other parameter")
    if not fitting:
        raise GibbsError(f"no model has the parameters {_flags(given)}")
    return ModelChoice(next((name for name in fitting if not _missing(name, given)), fitting[0]), given)


def _parameter(name: str, text: str) -> Any:
    if name == "weight":
        return _function(text, "n", "k")
    if name == "prior" and ":" in text:
        return _prior(text)
    if name == "prior":
        return _function(text, "xi")
    return count_of(text) if name == "species" else value_of(text)


def _prior(text: str) -> dict[Any, Any]:
    prior: dict[Any, Any] = {}
    for item in re.split(r",(?![^()]*\))", text):
        species, colon, chance = map(str.strip, item.partition(":"))
        if not colon:
            raise GibbsError(f"each item of --prior must be SPECIES:CHANCE, such as 2:1/4, not {item!r}")
        number = whole(count_of(species), "a number of species in --prior", least=1)
        if number in prior:
            raise GibbsError(f"--prior gives the chance of {number} species twice")
        prior[number] = value_of(chance)
    return prior


def _function(text: str, *names: str) -> Callable[..., Any]:
    formula = gs.parse(text)
    return lambda *arguments: gs.evaluate(formula, **dict(zip(names, arguments, strict=True)))


def _flags(names: Any) -> str:
    return " and ".join(f"--{name}" for name in names)


def formula_text(argument: str) -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", "replace") if argument == "-" else argument
