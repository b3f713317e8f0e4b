"""A user's claim: its sides, which symbols are integers, and what is assumed of them."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from copy import copy
from itertools import chain
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ...checker.statements import names_in, quotients, read_statement
from ...checker.unknowns import EVERY
from ...errors import GibbsError, Inapplicable, OutOfScope, TooLarge
from ...notation import BigO, falling, rising
from ...notation.partition_sums import PartitionSum
from ...notation.sums import free_in, require_indices_in_place
from ...terms.cells import Cell
from ...terms.letters import unused_names
from ...terms.polynomials import BOUND_INDICES
from ...text import RELATIONS
from .arguments import MAX_PARTS, conditions_of
from .hypotheses import backward_recursion, first_weight, fixed_parameters
from .json_trees import Tree, renamed, size
from .orders import bounded_ratio, from_assumed_side, through_the_reals
from .readback import to_expr
from .translation import ROWS, name_of, to_tree, with_real_floors
from .unknown_sequences import assumed_of_entries, restored, sequences_of

_SIGNS = {
    "positive": sympy.Gt,
    "nonnegative": sympy.Ge,
    "negative": sympy.Lt,
    "nonpositive": sympy.Le,
    "nonzero": sympy.Ne,
}
_INDEX_LETTERS = set("ijklmn")
_FACTORIALS = (rising, falling, sympy.rf, sympy.ff, sympy.binomial)


def _names(exprs: Iterable[Any]) -> set[str]:
    return {name_of(symbol) for expr in exprs for symbol in free_in(expr)}


def _standing_as_counts(expr: Any) -> set[str]:
    """The names in a count. A floor is whole in any case, so z in ``floor(z + 1/2)`` is not there to be one."""
    if isinstance(expr, (sympy.floor, sympy.ceiling)):
        slopes = expr.args[0].expand().as_coefficients_dict()
        return _standing_as_counts(expr.args[0]) - {
            name_of(x) for x, c in slopes.items() if x.is_Symbol and c.is_Integer
        }
    return {name_of(expr)} if expr.is_Symbol else set().union(*map(_standing_as_counts, expr.args)) & _names([expr])


def _counts(expr: Any, weights: Collection[str]) -> tuple[set[str], set[str]]:
    """Free names that must be integers for the expression to make sense, and those that stand where a count does."""
    needed: set[str] = set()
    usual: set[str] = set()
    for part in expr.args:
        more = _counts(part, weights)
        needed, usual = needed | more[0], usual | more[1]
    if isinstance(expr, (sympy.Sum, sympy.Product)):
        needed.update(*(_standing_as_counts(end) for limit in expr.limits for end in limit[1:]))
    elif isinstance(expr, sympy.Derivative):
        needed.update(*(_standing_as_counts(order) for _, order in expr.variable_count))
    elif isinstance(expr, PartitionSum):
        parts = (part for part in expr.function.atoms(AppliedUndef) if part.name == expr.name)
        needed.update(*map(_standing_as_counts, (*expr.args[2:], *(x for part in parts for x in part.args))))
        needed &= _names([expr])
    elif row := ROWS.get(expr.func):
        needed.update(*map(_standing_as_counts, expr.args[: len(row.indices)]))
    elif isinstance(expr, _FACTORIALS) or (expr.is_Pow and expr.base.is_negative):
        usual |= _standing_as_counts(expr.args[1])
    elif isinstance(expr, sympy.hyper):  # An upper parameter such as -n ends the series.
        usual |= _INDEX_LETTERS & _names(a for a in expr.ap if (-a.as_coeff_Add()[1]).is_Symbol)
    elif isinstance(expr, sympy.polygamma):
        needed |= _standing_as_counts(expr.args[0])
    elif isinstance(expr, AppliedUndef) and expr.name in weights:
        usual.update(*map(_standing_as_counts, expr.args))
    elif isinstance(expr, (sympy.floor, sympy.ceiling, sympy.Mod, sympy.KroneckerDelta, AppliedUndef)):
        inside = [expr] if isinstance(expr, (sympy.floor, sympy.ceiling)) else expr.args
        usual |= _INDEX_LETTERS & set().union(*map(_standing_as_counts, inside))
    if isinstance(expr, (sympy.Sum, sympy.Product, sympy.Limit, sympy.Integral)):
        return needed & _names([expr]), usual & _names([expr])
    return needed, usual


def _form(relation: Any) -> Any:
    """What the relation compares with 0: it is above it, or at least it, or equal to it, or not."""
    return relation.rhs - relation.lhs if relation.rel_op[0] == "<" else relation.lhs - relation.rhs


class Claim:
    """An equation or an inequality under assumptions, with every symbol sorted into integers and real parameters.

    `relation` is ``=``, ``>=`` or ``>``. A claim that is given with ``<=`` or ``<`` has its sides swapped.
    """

    def __init__(self, lhs: Any, rhs: Any, assuming: Any, relation: str = "=") -> None:
        self.relation, self.is_swapped = relation.replace("<", ">"), "<" in relation
        require_indices_in_place(sympy.Tuple(lhs, rhs))
        given = list(conditions_of(assuming))
        lhs, rhs = (from_assumed_side(side, given) for side in (lhs, rhs))
        self.lhs, self.rhs = (rhs, lhs) if self.is_swapped else (lhs, rhs)
        self.hypotheses = [each for each in given if each.has(AppliedUndef)]
        self.assumptions = [each for each in given if not each.has(AppliedUndef)]
        self.weights = dict(filter(None, map(backward_recursion, self.hypotheses)))
        parts = (lhs, rhs, *self.assumptions, *self.weights.values())
        self.free = sorted({symbol for part in parts for symbol in free_in(part)}, key=sympy.default_sort_key)
        self.symbols = {name_of(symbol): symbol for symbol in self.free}
        needed, usual = _counts(sympy.Tuple(lhs, rhs), self.weights)
        if self.relation != "=":  # Between the integers an inequality often fails, as n! >= 2^(n - 1) does.
            sides = sympy.Tuple(lhs, rhs)
            places = [
                *sides.atoms(sympy.factorial, sympy.harmonic, sympy.binomial),
                *(x.exp for x in sides.atoms(sympy.Pow)),
            ]
            usual |= _INDEX_LETTERS & _names(places)
        declared = _names(symbol for symbol in self.free if symbol.is_integer)
        plain = {name for name in usual & {*self.symbols} if self._may_be_a_count(name)}
        self.inferred = sorted((needed & {*self.symbols} | plain) - declared)
        self.integers = sorted(declared.union(self.inferred))
        self.assumptions = [*self._declared(), *self.assumptions]
        self.solved = fixed_parameters(self.assumptions, self.integers)

    @property
    def as_written(self) -> sympy.Rel:
        """The unevaluated equation or inequality, with its sides in the order that they were given in."""
        relation = RELATIONS[self.relation](self.lhs, self.rhs, evaluate=False)
        return relation.reversed if self.is_swapped else relation

    def without(self, assumptions: Collection[Any]) -> "Claim":
        """The claim on a wider domain."""
        claim = copy(self)
        claim.assumptions = [each for each in self.assumptions if each not in assumptions]
        return claim

    def about(self, lhs: Any, rhs: Any, *more: Any) -> "Claim":
        """An equation in the same symbols, on the same domain or on a part of it."""
        claim = copy(self)
        claim.lhs, claim.rhs, claim.assumptions = lhs, rhs, [*self.assumptions, *conditions_of(more)]
        claim.relation, claim.is_swapped = "=", False
        return claim

    def _bounds(self, name: str) -> tuple[Any, Any]:
        """The least and the greatest integer that the assumptions on this symbol alone allow."""
        low, high = -sympy.oo, sympy.oo
        for each in self.assumptions:
            if isinstance(each, sympy.Rel) and each.rel_op != "!=" and _names([each]) == {name}:
                constant, rest = _form(each).as_coeff_Add()
                slope, symbol = rest.as_coeff_Mul()
                for sign in ([1, -1] if each.rel_op == "==" else [1]) if symbol.is_Symbol else []:
                    root = -sign * constant / abs(slope)
                    least = sympy.ceiling(root) if "=" in each.rel_op else sympy.floor(root) + 1
                    low, high = (max(low, least), high) if sign * slope > 0 else (low, min(high, -least))
        return low, high

    def _may_be_a_count(self, name: str) -> bool:
        low, high = self._bounds(name)
        return self.symbols[name].is_real is None and bool(low <= high)

    def _declared(self) -> Iterator[Any]:
        """What the symbols' own assumptions say. A count with no lower bound starts at 0."""
        for symbol in self.free:
            if sign := next((sign for sign in _SIGNS if getattr(symbol, f"is_{sign}")), None):
                yield _SIGNS[sign](symbol, 0, evaluate=False)
            elif name_of(symbol) in self.inferred:
                low, high = self._bounds(name_of(symbol))
                if low is -sympy.oo and high > 0:
                    yield sympy.Ge(symbol, 0, evaluate=False)
            if symbol.is_even or symbol.is_odd:
                yield sympy.Eq(sympy.Mod(symbol, 2, evaluate=False), int(bool(symbol.is_odd)), evaluate=False)

    def _tree(self, expr: Any) -> Tree:
        if size(tree := to_tree(expr), {}) > 4 * MAX_PARTS:
            raise TooLarge("the expression has too many cases")
        tree = renamed(tree, {name: to_tree(value) for name, value in self.solved.items()})
        real = _names(limit.args[1] for limit in expr.atoms(sympy.Limit) if not self._runs_through_integers(limit))
        return through_the_reals(with_real_floors(tree, frozenset(self.symbols) - {*self.integers}), real)

    def _runs_through_integers(self, limit: sympy.Limit) -> bool:
        """Whether the variable of a limit is declared an integer, or stands as a count."""
        body, x, point = limit.args[:3]
        if point is not sympy.oo:
            return False
        needed, usual = _counts(body, self.weights)
        # Between the integers, a power of what may be negative need not be real.
        bases = (power.base for power in body.atoms(sympy.Pow) if power.exp.has(x) and not power.base.has(x))
        usual |= _INDEX_LETTERS if any(base.free_symbols and not base.is_positive for base in bases) else set()
        return bool(x.is_integer or name_of(x) in {*needed, *self.integers, *(usual if x.is_real is None else ())})

    def _bounds_on_growth(self) -> Iterator[tuple[sympy.Symbol, Any]]:
        """Each variable that grows, in O() or in a limit, with each assumption that holds it."""
        sides = sympy.Tuple(self.lhs, self.rhs)
        growing = _names(x.args[1] for x in sides.atoms(sympy.Limit) if x.args[2] is sympy.oo) - _names([sides])
        orders = _names(x.args[1] for x in sides.atoms(BigO))
        # Inside O(), a parameter that an equation fixes is replaced by its value, and so moves with the variable.
        values = {self.symbols[name]: value for name, value in self.solved.items() if orders}
        for each in self.assumptions:
            if values and isinstance(each, sympy.Rel):
                each = each.func(*(side.xreplace(values) for side in each.args), evaluate=False)
                if _form(each).expand().is_number:
                    continue
            yield from ((x, each) for x in self.free if name_of(x) in growing | orders and name_of(x) in _names([each]))

    def require_free_growth(self) -> None:
        """All else is fixed as a variable grows, which would misread an assumption such as m >= n."""
        for x, each in self._bounds_on_growth():
            if isinstance(each, sympy.Rel) and (each.rel_op == "!=" or each.has(sympy.Mod)):
                continue
            poly = _form(each).as_poly(x) if isinstance(each, sympy.Rel) and each.rel_op != "==" else None
            if poly is None or not poly.LC().is_positive:
                raise OutOfScope(f"{x} must be free to grow while the other symbols stay fixed, but {each} is assumed")

    def _sides(self) -> list[Tree]:
        self.require_free_growth()
        if not sympy.Tuple(self.lhs, self.rhs).has(BigO):
            return [self._tree(self.lhs), self._tree(self.rhs)]
        ratio, variable = bounded_ratio(self.lhs, self.rhs)
        if self.relation != "=" or name_of(variable) in self.solved:
            raise OutOfScope("O() in an inequality, or in a variable that is fixed")
        return [["limit", name_of(variable), self._tree(ratio), name_of(variable) not in self.integers, True], 0]

    def _inequalities(self) -> Iterator[list[Any]]:
        """The linear assumptions. Leaving the others out can only make the statement stronger."""
        for each in self.assumptions:
            if isinstance(each, sympy.Rel) and (each.rel_op[0] in "<>" or _names([each]) <= {*self.integers}):
                form, relation = _form(each), {"<": ">", "<=": ">=", "==": ">="}.get(each.rel_op, each.rel_op)
                if self._is_linear(form) and (relation != "!=" or form.as_content_primitive()[0].is_Integer):
                    yield from ([relation, self._tree(x)] for x in ([form, -form] if each.rel_op == "==" else [form]))

    @property
    def sequences(self) -> dict[str, bool] | None:
        """Whether the entries of each sequence are integers, or `None` if the claim is not about blocks."""
        sides = sympy.Tuple(self.lhs, self.rhs)
        return sequences_of(sides, self.hypotheses, self.weights) if sides.has(AppliedUndef, PartitionSum) else None

    def _counted_from_zero(self) -> list[str]:
        """The sequences of integers whose entries are given no lower bound."""
        sequences = self.sequences or {}
        forms = (form for _, form, index in assumed_of_entries(self.hypotheses, sequences, self.symbols) if index)
        bounded = {
            x.name
            for form in forms
            for x in form.atoms(AppliedUndef)
            if form.coeff(x) > 0 and len(form.atoms(AppliedUndef)) == 1
        }
        return [name for name, is_integer in sequences.items() if is_integer and name not in bounded]

    def _is_quadratic(self, assumption: Any) -> bool:
        """Whether this is an inequality with products of two integers, which the checker takes for new variables."""
        if (
            getattr(assumption, "rel_op", "")[:1] not in ("<", ">")
            or not {*self.integers} >= _names([assumption]) > set()
        ):
            return False
        poly = _form(assumption).as_poly(*assumption.free_symbols, domain="QQ")
        return poly is not None and poly.total_degree() == 2

    def _about_sequences(self, statement: dict[str, Any]) -> dict[str, Any]:
        if (sequences := self.sequences) is None:
            return statement
        assuming = [[">=", ["call", name, EVERY]] for name in self._counted_from_zero()]
        for relation, form, index in assumed_of_entries(self.hypotheses, sequences, self.symbols):
            assuming.append([relation, renamed(self._tree(form), {name_of(index): EVERY} if index else {})])
        for each in filter(self._is_quadratic, self.assumptions):
            assuming.append([">=" if "=" in each.rel_op else ">", self._tree(_form(each))])
        kinds = {name: "integer" if is_integer else "real" for name, is_integer in sequences.items()}
        return statement | {"sequences": kinds, "assuming": statement["assuming"] + assuming}

    def leaves_gaps(self, assumption: Any) -> bool:
        """Whether an assumption may exclude a point that lies between two admissible ones."""
        plain = isinstance(assumption, sympy.Rel) and not assumption.has(sympy.floor, sympy.ceiling, sympy.Mod)
        return not (plain and assumption.rel_op != "!=" and self._is_linear(_form(assumption)))

    def _is_linear(self, form: Any) -> bool:
        def plain(part: Any) -> bool:
            if isinstance(part, (sympy.floor, sympy.ceiling, sympy.Mod)):
                fixed = all(x.is_Integer for x in part.args[1:])
                return fixed and _names([part]) <= {*self.integers} and self._is_linear(part.args[0])
            return bool(part.is_Symbol or part is sympy.S.One)

        return all(c.is_Rational and plain(part) for part, c in form.expand().as_coefficients_dict().items())

    def statement(self) -> dict[str, Any]:
        """The claim as a certificate holds it."""
        starts = set(map(first_weight, self.hypotheses))
        statement = {
            "integers": self.integers,
            "parameters": [name for name in self.symbols if name not in self.integers and name not in self.solved],
            "assuming": list(self._inequalities()),
            "weights": {
                name: {"alpha": self._tree(x), "starts_at_one": name in starts} for name, x in self.weights.items()
            },
            **dict(zip(("lhs", "rhs"), self._sides(), strict=True)),
            **({} if self.relation == "=" else {"relation": self.relation}),
        }
        return self._about_sequences(statement)

    def cell(self) -> Cell:
        """The admissible points, as far as linear assumptions tell."""
        try:
            return read_statement(self.about(sympy.S.Zero, sympy.S.Zero).statement())[1]
        except (Inapplicable, OutOfScope) as error:
            raise GibbsError(f"{error}: {self.domain}") from None

    @property
    def is_wide(self) -> bool:
        """Whether the domain is no thinner than its cell. Only then does "none exists" on the cell hold for it."""
        narrowing = [each for each in self.assumptions if getattr(each, "rel_op", "") != "!="]
        if not all(isinstance(each, sympy.Rel) and self._is_linear(_form(each)) for each in narrowing):
            return False
        bounds = [
            each for each in narrowing if each.rel_op != "==" and not _names([each]) <= {*self.integers, *self.solved}
        ]
        with suppress(GibbsError):
            return bool(
                self.about(self.lhs, self.rhs, *(sympy.Gt(_form(each), 0, evaluate=False) for each in bounds)).cell()
            )
        return False

    @property
    def readings(self) -> list[str]:
        """What was taken to be an integer without being declared one, or to be fixed though its range grows."""
        limits = (
            x.args[1] for x in sympy.Tuple(self.lhs, self.rhs).atoms(sympy.Limit) if self._runs_through_integers(x)
        )
        through = sorted({f"{x} runs through the integers" for x in limits if not x.is_integer})
        from_zero = self._counted_from_zero()
        entries = [
            f"the entries of {name} are taken to be integers{' from 0' * (name in from_zero)}"
            for name, is_integer in (self.sequences or {}).items()
            if is_integer
        ]
        tied = ((x, _names([each]) - {name_of(x)}) for x, each in self._bounds_on_growth())
        fixed = sorted({f"{name} stays fixed as {x} grows" for x, names in tied for name in names})
        return [*(f"{name} is taken to be an integer" for name in self.inferred), *entries, *through, *fixed]

    @property
    def domain(self) -> str:
        kinds = {"integer": self.integers, "real": [name for name in self.symbols if name not in self.integers]}
        parts = [f"{', '.join(names)} {kind}" for kind, names in kinds.items() if names]
        return "; ".join(filter(None, [*parts, ", ".join(dict.fromkeys(map(str, self.assumptions + self.hypotheses)))]))

    def expr(self, tree: Tree) -> Any:
        """A tree in the claim's symbols, and with its indices where it has them."""
        sides = sympy.Tuple(self.lhs, self.rhs)
        binders = (node for node in sympy.postorder_traversal(sides) if isinstance(node, (sympy.Sum, sympy.Limit)))
        written = ([node.args[1]] if isinstance(node, sympy.Limit) else node.variables for node in binders)
        symbols, taken = dict(self.symbols), {symbol.name for symbol in self.free}
        indices = chain(chain.from_iterable(written), map(sympy.Symbol, unused_names(taken, "i", "ijl")))
        for name in BOUND_INDICES:
            symbols[name] = next(index for index in indices if index.name not in taken)
            taken.add(symbols[name].name)
        symbols |= {f"{call.name}()": call.func for call in sides.atoms(AppliedUndef)}
        if self.sequences is not None:
            tree = restored(tree, read_statement(self.statement())[2].unknowns)
        if any(str(name).startswith("#q") for name in names_in(tree)):
            tree = renamed(tree, quotients(self.statement()))
        return to_expr(tree, symbols, frozenset(self.integers))
