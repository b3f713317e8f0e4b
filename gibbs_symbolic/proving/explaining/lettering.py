"""The prover's expressions and cells as formulas for a reader, with letters for its internal variables."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import sympy

from ...checker.statements import Scope, names_in
from ...terms.cases import rounded
from ...terms.cells import Cell, Inequality
from ...terms.expressions import mul
from ...terms.letters import unused_names
from ...terms.polynomials import OPEN_INDICES, Poly
from ...terms.syntax import Expr, If, Mul, Power
from ...text.writing.prose import Formula
from ..statements.json_trees import Tree, tree
from ..statements.readback import to_expr
from ..statements.unknown_sequences import restored
from ..tactics.operators import factored

_INDEXED = ("sum", "prod", "limit")


def _bound_names(node: Tree, heads: Collection[str]) -> list[str]:
    if not isinstance(node, list):
        return []
    return [node[1]] * (node[0] in heads) + [name for part in node[1:] for name in _bound_names(part, heads)]


def _on_cell(expr: Any, cell: Cell) -> Any:
    """The same expression with the cases that the cell settles taken, and the polynomials of its products factored."""
    if isinstance(expr, If) and (cell.implies(expr.form) or cell.implies(-expr.form, strict=True)):
        return _on_cell(expr.yes if cell.implies(expr.form) else expr.no, cell)
    if isinstance(expr, Mul):
        return mul(
            *(
                factored(x) if isinstance(x, Poly) and x and not x.is_fraction else _on_cell(x, cell)
                for x in expr.factors
            )
        )
    if isinstance(expr, Power) and expr.base == cell.ring.one:
        return expr.base
    return tuple.__new__(type(expr), [_on_cell(field, cell) for field in expr]) if isinstance(expr, tuple) else expr


class Lettering:
    """The letters of one proof. Indices and variables of integration get those that the statement has for them."""

    def __init__(self, statement: Mapping[str, Any], scope: Scope) -> None:
        self.scope = scope
        whole = ["+", statement["lhs"], statement["rhs"]]
        self.declared = {*statement["integers"], *statement["parameters"], *_bound_names(whole, ["call"]), "c"}
        self.indices = self._spare(_bound_names(whole, _INDEXED), "kjilrshpq")
        self.reals = self._spare(_bound_names(whole, ["integral"]), "xyztuvw")
        self.letters = dict(zip(OPEN_INDICES, self.indices, strict=False))
        for v, name in enumerate(scope.ring.names):
            if not name.isidentifier() and name not in self.letters and v not in scope.ring.bound:
                first = [name[:-1]] if name in ("N'", "K'") else ["q"] if name.startswith("#q") else []
                choices = [*first, *(self.indices if v in scope.ring.integers else self.reals)]
                self.letters[name] = self._first_free(choices, {*self.declared, *self.letters.values()})
        if "#x" in self.letters:  # It stands for whichever variable is being integrated.
            other = next(name for name, letter in self.letters.items() if letter in self.reals)
            self.letters["#x"], self.letters[other] = self.letters[other], self.letters["#x"]
        whole_names = (scope.ring.names[v] for v in scope.ring.integers)
        self.integers = frozenset(self.letters.get(name, name) for name in whole_names)
        self.shorthands: dict[str, Any] = {}

    def _spare(self, own: list[str], usual: str) -> list[str]:
        letters = [*(name for name in own if name.isalpha()), *usual, *(f"{usual[0]}_{i}" for i in range(1, 9))]
        return [name for name in dict.fromkeys(letters) if name not in self.declared]

    def _first_free(self, choices: list[str], taken: Collection[str]) -> str:
        return next(unused_names(taken, f"{choices[0][0]}_", choices, start=2))

    def shorthand(self, choices: str, taken: Collection[str]) -> str:
        """The name for a function that the proof defines."""
        name = self._first_free(list(choices), {*self.declared, *self.letters.values(), *taken})
        self.shorthands[f"{name}()"] = sympy.Function(name, is_shorthand=True)
        return name

    def _renamed(self, node: Tree, letters: Mapping[str, str], taken: set[str]) -> Tree:
        match node:
            case str():
                return letters.get(node, node)
            case ["number", _]:
                return node
            case ["limit", name, body, _, _]:
                return self._renamed(["limit", name, body], letters, taken)
            case [head, name, *ends, body] if head in (*_INDEXED, "integral"):
                letter = self._first_free(self.reals if head == "integral" else self.indices, taken)
                inside = self._renamed(body, {**letters, name: letter}, taken | {letter})
                return [head, letter, *(self._renamed(end, letters, taken) for end in ends), inside]
            case [head, *parts]:
                return [head, *(self._renamed(part, letters, taken) for part in parts)]
        return node

    def of_tree(self, node: Tree, in_use: Collection[str] = ()) -> Any:
        node = restored(node, self.scope.unknowns)
        free = {*names_in(node), *in_use} - {*_bound_names(node, [*_INDEXED, "integral"])}
        node = self._renamed(node, self.letters, {self.letters[name] for name in free if name in self.letters})
        symbols = {name: sympy.Symbol(name) for name in self.integers}
        return to_expr(node, symbols | self.shorthands, self.integers)

    def of(self, expr: Expr, cell: Cell, in_use: Collection[int] = ()) -> Any:
        """A SymPy expression with the same value on the cell. No sum in it binds the letter of a variable in use."""
        return self.of_tree(tree(_on_cell(expr, cell)), [cell.ring.names[v] for v in {*cell.variables, *in_use}])

    def conditions(self, cell: Cell, known: Cell) -> tuple[Formula, ...]:
        """What the cell adds to the known one, as in ``n >= 1`` and ``0 <= k <= n - 1``."""
        new = [each for each in dict.fromkeys(cell.inequalities) if not known.implies(*each)]
        for each in list(new):
            others = known
            for other in new:
                if other != each and self._index_of(other.form) in (None, self._index_of(each.form)):
                    others = others.given(other.form, strict=other.strict)
            if others.implies(*each):
                new.remove(each)
        return tuple(dict.fromkeys(self._relations(new, cell)))

    def _subject(self, form: Poly) -> int:
        """The variable that a bound is on: the innermost one, and by preference one with slope 1."""
        ring = form.ring
        return max(
            form.variables,
            key=lambda v: (ring.names[v][0] in "#%", v in ring.integers, abs(form.slope(v).constant) == 1, v),
        )

    def _index_of(self, form: Poly) -> int | None:
        """The index whose range this is a bound of. What a range implies for other variables is still said."""
        return v if form.variables and (v := self._subject(form)) in form.ring.open else None

    def _relations(self, inequalities: list[Inequality], cell: Cell) -> Iterator[Formula]:
        bounds: dict[Any, tuple[list[tuple[Any, str]], list[tuple[Any, str]]]] = {}
        for form, strict in (each for each in inequalities if each.form.variables):
            if form.is_linear and all(v in form.ring.integers for v in form.variables):
                form, strict = rounded(form, strict), False
            v = self._subject(form)
            term = form.slope(v) * form.ring.variables[v] if form.is_linear else form
            is_lower = not form.is_linear or form.slope(v).constant > 0
            subject, bound = (self.of(x, cell) for x in ((term, term - form) if is_lower else (-term, form - term)))
            if not strict and cell.implies(-form):
                yield Formula((subject, bound))
            else:
                bounds.setdefault(subject, ([], []))[not is_lower].append((bound, "<" if strict else "<="))
        for subject, (lower, upper) in bounds.items():
            if lower and upper:
                (low, before), (high, after) = lower.pop(), upper.pop()
                yield Formula((low, subject, high), (before, after))
            yield from (Formula((subject, low), (sign.replace("<", ">"),)) for low, sign in lower)
            yield from (Formula((subject, high), (sign,)) for high, sign in upper)
