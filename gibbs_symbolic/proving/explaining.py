"""A certificate's proof in words."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Any

import sympy

from ..checker.rules import RULES
from ..checker.statements import goal_of, read_statement
from ..terms.polynomials import BOUND_INDICES
from .translation import to_expr
from .trees import Tree

# Longer expressions are cut short here; the certificate holds them whole.
WIDTH = 240


def _indices(tree: Tree) -> list[str]:
    if not isinstance(tree, list):
        return []
    return ([tree[1]] if tree[0] == "sum" else []) + [name for part in tree[1:] for name in _indices(part)]


class _Writer:
    def __init__(self, statement: dict[str, Any], names: tuple[str, ...]) -> None:
        own = [name for name in _indices(["+", statement["lhs"], statement["rhs"]]) if len(name) < 8]
        spare = iter(
            name for name in dict.fromkeys([*own, *"ijlpquvw", *(f"i{i}" for i in range(99))]) if name not in names
        )
        ordered = sorted(names, key=lambda name: name in BOUND_INDICES or name.startswith("#q"))
        self.symbols = {name: sympy.Symbol(next(spare) if name[0] in "#%" else name) for name in ordered}
        self.integers = frozenset([*statement["integers"], *(name for name in names if name[0] == "#")])

    def expr(self, tree: Tree) -> Any:
        return sympy.oo if tree is None else to_expr(tree, self.symbols, self.integers)

    def text(self, tree: Tree) -> str:
        return shorten(str(self.expr(tree)), WIDTH, placeholder=" ...")

    def sign(self, tree: Tree, holds: bool) -> str:
        constant, rest = self.expr(tree).as_coeff_Add()
        flip = rest.could_extract_minus_sign()
        relation = ("<=" if holds else ">") if flip else (">=" if holds else "<")
        return f"{-rest if flip else rest} {relation} {constant if flip else -constant}"

    def step(self, step: dict[str, Any]) -> tuple[str, list[str]]:
        """The step's sentence, and a heading for each goal that it leaves. With none, the goal carries on in line."""
        rule, text = step["rule"], self.text
        span = f"{text(step['index'])} = {text(step['low'])}..{text(step['high'])}" if "index" in step else ""
        match rule:
            case "split":
                return "", [f"If {self.sign(step['form'], holds)}:" for holds in (False, True)]
            case "residues":
                name, q = text(step["variable"]), step["modulus"]
                return "", [f"With {q}*{name} + {r} in the place of {name}:" for r in range(q)]
            case "equal":
                return f"Here {text(step['variable'])} = {text(step['value'])}.", [""]
            case "gather":
                return f"Take the range {span} by itself.", [""]
            case "swap":
                return f"Exchange the sum over {span} with the sum inside it.", [""]
            case "taylor":
                return f"Compare with the {step['series']} series at {text(step['z'])}.", [""]
            case "telescope":
                g, remainder = step["antidifference"], step["remainder"]
                claim = (
                    f"is {text(remainder)}"
                    if remainder
                    else f"telescopes, with antidifference {text(g)}"
                    if g
                    else "is zero"
                )
                return f"For {span} the summand {claim}.", ["That holds term by term:", ""]
            case "far_limit":
                name = text(step["variable"])
                sentence = f"Multiply by {text(step['scale'])}."
                return sentence, [f"The result has period 1 in {name}:", f"So it equals its limit as {name} grows:"]
            case "induction" if not step["earlier"] and not step["where"]:
                return f"Multiply by {text(step['lead'])}.", [""]
            case "induction":
                moves = (
                    ", ".join(f"{text(name)}{by:+d}" for name, by in shift.items()) for _, shift in step["earlier"]
                )
                terms = (f"({text(c)}) E({move})" for (c, _), move in zip(step["earlier"], moves, strict=True))
                recurrence = " + ".join([f"({text(step['lead'])}) E", *terms])
                starts = [f"Start, where {self.sign(form, False)}:" for form in step["where"]]
                return f"Induction on {text(step['measure'])}, for E = left - right.", [
                    *starts,
                    f"Step: {recurrence} = 0, since:",
                ]
        return "The terms cancel.", []


def explain(certificate: dict[str, Any]) -> Iterator[str]:
    sides, cell, scope = read_statement(certificate["statement"])
    writer = _Writer(certificate["statement"], cell.ring.names)
    yield "Both sides are defined on the whole domain."
    waiting = [(goal_of(sides, cell), 0, "")]
    for step in certificate["proof"]:
        goal, depth, heading = waiting.pop()
        if goal.cell.is_empty:
            continue
        sentence, headings = writer.step(step)
        if heading and step["rule"] == "algebra":
            yield "  " * depth + f"{heading} {sentence.lower()}"
            continue
        if heading:
            yield "  " * depth + heading
            depth += 1
        if sentence:
            yield "  " * depth + sentence
        goals = RULES[step["rule"]](goal, step, scope) if headings else []
        waiting += reversed([(each, depth, title) for each, title in zip(goals, headings, strict=True)])
