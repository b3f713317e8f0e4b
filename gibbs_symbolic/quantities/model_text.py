"""Read a model from text such as ``PitmanYor(sigma, theta)``. The text is never run as code."""

import re
from collections.abc import Callable
from importlib import import_module
from inspect import signature
from typing import Any

import sympy

from ..errors import GibbsError
from ..model_table import MODELS
from ..models.model import Model
from ..text.parsing import parse

_CALL = re.compile(r"\s*([A-Za-z][A-Za-z -]*?)\s*(?:\((.*)\))?\s*", re.DOTALL)
_KEYWORD = re.compile(r"\s*([a-z]+)\s*=(.*)", re.DOTALL)
_INITIALS = {"py": "pitman-yor", "dp": "dirichlet", "ewens": "dirichlet"}
_ARGUMENTS = {"weight": ("n", "k"), "prior": ("xi",)}  # of the parameters that are functions


def read_model(model: Any) -> Model:
    """The model itself, or the one that the text names.

    >>> read_model("PitmanYor(1/2, theta=t)"), read_model("Gibbs(sigma, V)")
    (PitmanYor(alpha=1/2, theta=t), Gibbs(alpha=sigma, weight=V(n, k)))
    """
    if isinstance(model, Model):
        return model
    if not (isinstance(model, str) and (call := _CALL.fullmatch(model))):
        raise GibbsError(f"model must be a model, or text such as 'PitmanYor(sigma, theta)', not {model!r}")
    kind = _class_named(call[1])
    expected = signature(kind)
    items = [(item, _KEYWORD.fullmatch(item)) for item in _items(call[2] or "")]
    named = {found[1]: found[2] for _, found in items if found}
    try:
        bound = expected.bind(*(item for item, found in items if not found), **named)
        if len(bound.arguments) < len(items):
            raise TypeError("an argument is given twice")
    except TypeError as error:
        usage = f"{kind.__name__}({', '.join(expected.parameters)})"
        raise GibbsError(f"the model {model!r} must be written {usage}: {error}") from None
    return kind(**{name: _argument(name, text) for name, text in bound.arguments.items()})


def _class_named(name: str) -> Any:
    def letters(text: str) -> str:
        return re.sub("[ -]", "", text).lower()

    wanted = letters(_INITIALS.get(name.lower(), name))
    for short, row in MODELS.items():
        if wanted in (letters(short), letters(row.class_name)):
            return getattr(import_module(f"..models.families.{row.file}", __package__), row.class_name)
    raise GibbsError(f"there is no model {name!r}; there are {', '.join(row.class_name for row in MODELS.values())}")


def _items(text: str) -> list[str]:
    """The parts between the commas that no bracket holds."""
    items, depth = [""], 0
    for sign in text:
        depth += (sign in "([{") - (sign in ")]}")
        if sign == "," and not depth:
            items.append("")
        else:
            items[-1] += sign
    return items if text.strip() else []


def _argument(name: str, text: str) -> Any:
    text = text.strip()
    if name == "prior" and ":" in text:
        pairs = [item.partition(":") for item in _items(text.removeprefix("{").removesuffix("}"))]
        prior = {_expression(species): _expression(chance) for species, _, chance in pairs}
        if len(prior) < len(pairs):
            raise GibbsError(f"the prior {text} gives the chance of a number of species twice")
        return prior
    if name == "weight" and re.fullmatch("[A-Z]", text):
        return sympy.Function(text)
    return _function(_expression(text), _ARGUMENTS[name]) if name in _ARGUMENTS else _expression(text)


def _expression(text: str) -> sympy.Expr:
    if not isinstance(value := parse(text), sympy.Expr):
        raise GibbsError(f"a model's parameter must be a number or a formula, not {text!r}")
    return value.func(*value.args) if value.args else value


def _function(formula: sympy.Expr, names: tuple[str, ...]) -> Callable[..., Any]:
    return lambda *values: formula.subs(list(zip(map(sympy.Symbol, names), values, strict=True)), simultaneous=True)
