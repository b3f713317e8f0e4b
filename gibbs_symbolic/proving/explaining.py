"""A certificate's proof in words."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from textwrap import shorten
from typing import Any

import sympy

from ..checker.rules import Step, apply
from ..checker.statements import Scope, goal_of, read_statement
from ..checker.theorems import THEOREMS
from ..checker.theorems.inequalities import BOUNDS
from ..errors import Inapplicable
from ..terms.calculus import FORMULAS
from ..terms.cases import Cases, Goal
from ..terms.polynomials import BOUND_INDICES
from .solving.tidy import tidy
from .statements.json_trees import Tree, tree
from .statements.readback import to_expr
from .statements.unknown_sequences import restored

# Longer expressions are cut short here; the certificate holds them whole.
WIDTH = 400


def _indices(node: Tree) -> list[str]:
    if not isinstance(node, list):
        return []
    return ([node[1]] if node[0] == "sum" else []) + [name for part in node[1:] for name in _indices(part)]


class _Writer:
    def __init__(self, statement: dict[str, Any], scope: Scope) -> None:
        self.scope, names = scope, scope.ring.names
        written = [name for name in _indices(["+", statement["lhs"], statement["rhs"]]) if name.isalpha()]
        spare = (
            name for name in chain(dict.fromkeys([*written, *"ijl"]), (f"i{i}" for i in count())) if name not in names
        )
        ordered = sorted(names, key=lambda name: name in BOUND_INDICES or name.startswith("#q"))
        self.symbols = {name: sympy.Symbol(next(spare) if name[0] in "#%" else name) for name in ordered}
        if "#x" in names and "x" not in names:
            self.symbols["#x"] = sympy.Symbol("x")
        self.integers = frozenset([*statement["integers"], *(name for name in names if name[0] == "#")])

    def expr(self, node: Tree) -> Any:
        return sympy.oo if node is None else to_expr(restored(node, self.scope.unknowns), self.symbols, self.integers)

    def text(self, node: Tree) -> str:
        return shorten(str(self.expr(node)), WIDTH, placeholder=" [...]")

    def sign(self, form: Tree, holds: bool) -> str:
        """That an integer form is at least 0, or is not, with one variable's terms on the left."""
        value = self.expr(form) if holds else -1 - self.expr(form)
        first = max(value.free_symbols, key=str, default=sympy.S.One)
        left = value.coeff(first) * first
        return f"{-left} <= {value - left}" if left.could_extract_minus_sign() else f"{left} >= {left - value}"

    def _telescope(self, step: Step, goal: Goal, span: str) -> tuple[str, list[str]]:
        g, remainder = step["antidifference"], step["remainder"]
        if not g:
            return f"For {span} the summand is {self.text(remainder)}.", ["Term by term:", ""]
        with suppress(Cases, Inapplicable):
            low, high = self.scope.poly(step["low"]), None if step["high"] is None else self.scope.poly(step["high"])
            inside = goal.cell.between(self.scope.variable(step["index"]), low, high)
            g = tree(tidy(self.scope.expr(g), inside))
        k = self.text(step["index"])
        sentence = f"For {span} the summand is G({k} + 1) - G({k}), with G({k}) = {self.text(g)}"
        return sentence, ["Term by term:", "So the sum telescopes to its ends:"]

    def _induction(self, step: Step) -> tuple[str, list[str]]:
        if not step["earlier"] and not step["where"]:
            return f"Multiply by {self.text(step['lead'])}.", [""]
        moved = list(dict.fromkeys(name for _, shift in step["earlier"] for name in shift))
        values = [
            self.expr(c) * sympy.Function("E")(*(self.symbols[name] + shift.get(name, 0) for name in moved))
            for c, shift in [(step["lead"], {}), *step["earlier"]]
        ]
        starts = [f"Start, where {self.sign(form, False)}:" for form in step["where"]]
        sentence = f"Induction on {self.expr(step['measure']).as_coeff_Add()[1]}, for E = left - right."
        return sentence, [*starts, f"Step: {shorten(str(sympy.Add(*values)), 2 * WIDTH)} = 0, since:"]

    def _compositions(self, step: Step) -> tuple[str, list[str]]:
        sentences, headings = [], []
        sums = self.scope.unknowns.convolutions if self.scope.unknowns else {}
        for name, entry in zip(sums, step["values"], strict=True):
            if entry is not None:
                sentences.append(f"""{self.text(["call", name, "N'", "K'"])} = {self.text(entry["value"])}""")
                weighted = ", weighted by its size" * entry["by_size"]
                headings += ["One part:", f"Take off the last part{weighted}:"]
        return f"By induction on the number of parts, {', and '.join(sentences)}.", [*headings, "Put that in:"]

    def _inequality(self, step: Step, span: str) -> tuple[str, list[str]]:
        text = self.text
        match step["rule"]:
            case "compare":
                return "", [f"Term by term, for {span}:", "The rest:"]
            case "restate":
                return "", [f"The difference equals {text(step['value'])}:", "Its sign:"]
            case "logarithms":
                headings = ["That is positive:", "So is the other side:", "Compare their logarithms:"]
                return f"Put {text(step['left'])} on one side.", headings
            case "bound":
                row = BOUNDS[step["name"]]
                at = ", ".join(map("{} = {}".format, row.arguments, map(text, step["arguments"])))
                return f"Take away {text(step['multiple'])} times {row.title}, with {at}.", [""]
            case "ascend":
                v, ratio = text(step["variable"]), self.expr(step["ratio"])
                starts = [f"Start, where {self.sign(form, False)}:" for form in step["where"]]
                difference = sympy.Function("E")(self.expr(step["variable"]))
                difference -= ratio * difference.func(difference.args[0] - 1)
                return f"Induction on {v}, for E the difference.", [*starts, f"The ratio {ratio}:", f"{difference}:"]
            case "descend":
                v = text(step["variable"])
                headings = ["That is positive:", f"The limit as {v} grows:", f"The fall from {v} to {v} + 1:"]
                return f"Multiply by {text(step['scale'])}.", headings
        return "The terms have the right sign.", []

    def step(self, step: Step, goal: Goal) -> tuple[str, list[str]]:
        """The step's sentence, and a heading for each goal that it leaves. With none, the goal carries on in line."""
        text = self.text
        span = f"{text(step['index'])} = {text(step['low'])}..{text(step['high'])}" if "low" in step else ""
        match step["rule"]:
            case "split":
                return "", [f"If {self.sign(step['form'], holds)}:" for holds in (False, True)]
            case "residues":
                x, q = self.expr(step["variable"]), step["modulus"]
                return "", [f"With {q * x + r} in the place of {x}:" for r in range(q)]
            case "equal":
                return f"Here {text(step['variable'])} = {text(step['value'])}.", [""]
            case "gather":
                return f"Take the range {span} by itself.", [""]
            case "swap":
                return f"Exchange the sum over {span} with the sum inside it.", [""]
            case "series":
                return f"Compare with the {step['name']} series at {', '.join(map(text, step['arguments']))}.", [""]
            case "cite":
                at = ", ".join(map("{} = {}".format, THEOREMS[step["name"]].arguments, map(text, step["arguments"])))
                return f"Use {THEOREMS[step['name']].title}, with {at}.", [""]
            case "rewrite":
                return "", [f"First, {text(step['lemma'])} = 0:", "Take that from the difference of the sides:"]
            case "replace":
                return "", [f"One of the sums is {text(step['value'])}:", "With that value in its place:"]
            case "define":
                return f"Write each {step['name']} number as the sum that defines it.", [""]
            case "signs" | "compare" | "restate" | "logarithms" | "bound" | "ascend" | "descend":
                return self._inequality(step, span)
            case "limit":
                return "Take the limit, from the asymptotic expansion.", [""]
            case "under_limit":
                closed = [
                    f"For large {text(step['index'])}, a sum is {text(x)}:" for x in step["values"] if x is not None
                ]
                return "", [*closed, "With that under the limit:"]
            case "compositions":
                return self._compositions(step)
            case "telescope":
                return self._telescope(step, goal, span)
            case "far_limit":
                name = text(step["variable"])
                headings = [f"The result has period 1 in {name}:", f"So it equals its limit as {name} grows:"]
                return f"Multiply by {text(step['scale'])}.", headings
            case "integrate":
                name, c = step["change"]
                new = {"power": f"x^({text(c)})", "exp": f"exp(-{text(c)} x)", "log": "-log(x)", "odds": "x/(1 - x)"}
                after = f", with {new[name]} for a new variable" if name in new else ""
                return f"Take the first integral by {FORMULAS[step['by']]}{after}.", [""]
            case "exchange":
                return "Exchange the first integral with the sums inside it.", [""]
            case "restart":
                return f"Write the first integral as a difference of two that start at {text(step['start'])}.", [""]
            case "rescale":
                return (
                    f"In the first integral, put {text(step['shift'])} + ({text(step['scale'])}) x for its variable x.",
                    [""],
                )
            case "antiderivative":
                rest = ", but for multiples of the other integrands" * bool(step["others"])
                sentence = f"As a function of {text('#x')}, the first integrand is the derivative of"
                return f"{sentence} {text(step['antiderivative'])}{rest}.", ["Differentiate:", "So, at the limits:"]
            case "differentiate":
                return "Write out the first derivative.", [""]
            case "derivatives":
                sentence = f"The derivative of order {text(step['index'])} is {text(step['value'])}, by induction."
                return sentence, [f"Start, at order {step['start']}:", "Step:", "With that value:"]
            case "induction":
                return self._induction(step)
        return "The terms cancel.", []


def explain(certificate: dict[str, Any]) -> Iterator[str]:
    sides, cell, scope = read_statement(certificate["statement"])
    writer = _Writer(certificate["statement"], scope)
    yield "Both sides are defined on the whole domain."
    waiting = [(goal_of(sides, cell, scope.relation), 0, "")]
    for step in certificate["proof"]:
        goal, depth, heading = waiting.pop()
        if goal.cell.is_empty:
            continue
        sentence, headings = writer.step(step, goal)
        if heading and step["rule"] in ("algebra", "signs"):
            yield "  " * depth + f"{heading} {sentence.lower()}"
            continue
        if heading:
            yield "  " * depth + heading
            depth += 1
        if sentence:
            yield "  " * depth + sentence
        goals = apply(goal, step, scope) if headings else []
        waiting += reversed([(each, depth, title) for each, title in zip(goals, headings, strict=True)])
