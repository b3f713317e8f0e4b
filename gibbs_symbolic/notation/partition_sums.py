"""Sums over the compositions of n, and over the multiplicities of the partitions of n."""

from collections.abc import Mapping
from typing import Any

import sympy
from sympy.core.function import AppliedUndef, UndefinedFunction

from ..errors import GibbsError
from .base import Special, argument


class PartitionSum(Special):
    """A sum over sequences of whole numbers. Its first two ``args`` are the term and a symbol that names the sequence.

    The sum binds the entries ``Function(name)(i)`` of its term, as a `sympy.Sum` binds its index.
    """

    @classmethod
    def build(cls, term: Any, name: Any, sizes: Mapping[str, Any]) -> Any:
        if not isinstance(name, (str, sympy.Symbol, UndefinedFunction)):
            raise GibbsError(f"the second argument of {cls.__name__} must name the parts, and {name} is not a name")
        values = {role: argument(value, role) for role, value in sizes.items()}
        for role, value in values.items():
            if value.is_number and not value.is_integer:
                raise GibbsError(f"{role} must be a whole number in {cls.__name__}, not {value}")
        return sympy.Expr.__new__(cls, argument(term, "the term"), sympy.Symbol(str(name)), *values.values())

    def __getnewargs_ex__(self) -> tuple[tuple[sympy.Basic, ...], dict[str, bool]]:
        return self.args, {}

    @property
    def function(self) -> sympy.Expr:
        """The term of the sum."""
        return self.args[0]

    @property
    def name(self) -> str:
        """The name of the sequence."""
        return str(self.args[1])

    @property
    def n(self) -> sympy.Expr:
        return self.args[2]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        return self.function.free_symbols.union(*(size.free_symbols for size in self.args[2:]))

    @property
    def is_number(self) -> bool:
        return not self.free_symbols and not free_entries(self)

    def binds(self, expr: Any) -> bool:
        """Whether an expression holds an entry of a sequence of this name."""
        if isinstance(expr, UndefinedFunction):
            return str(expr) == self.name
        return isinstance(expr, sympy.Basic) and any(entry.name == self.name for entry in free_entries(expr))

    def renamed(self, name: str) -> Any:
        """The same sum, with another name for its sequence."""
        return self.func(_renamed(self.function, self.name, name), name, *self.args[2:])

    def _apart_from(self, *values: Any) -> Any:
        """The same sum, named so that it captures no entry in these values."""
        total = self
        while any(map(total.binds, values)) or (total is not self and total.binds(self.function)):
            total = total.func(self.function, total.name + "_", *self.args[2:])
        return self if total is self else self.renamed(total.name)

    def _eval_subs(self, old: Any, new: Any) -> Any:
        is_reached = not self.binds(old) and self.function._subs(old, new) != self.function
        total = self._apart_from(new) if is_reached else self
        term = total.function._subs(old, new) if is_reached else total.function
        return self.func(term, total.name, *(size._subs(old, new) for size in self.args[2:]))

    def _xreplace(self, rule: Mapping[Any, Any]) -> tuple[Any, bool]:
        if self in rule:
            return rule[self], True
        if not isinstance(rule, Mapping):  # SymPy's own Transform, which rewrites parts in their places
            return super()._xreplace(rule)
        inside = {old: new for old, new in rule.items() if not self.binds(old) and self.function.has(old)}
        total = self._apart_from(*inside.values())
        result = self.func(total.function.xreplace(inside), total.name, *(x.xreplace(rule) for x in self.args[2:]))
        return result, result != self

    def _eval_derivative(self, symbol: sympy.Symbol) -> Any:
        if any(symbol in size.free_symbols for size in self.args[2:]):
            return None
        return self.func(self.function.diff(symbol), *self.args[1:])

    def near(self, limit_of: Any) -> None:
        return None

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        term = printer.parenthesize(self.function, sympy.printing.precedence.PRECEDENCE["Add"])
        text = rf"\sum_{{{self.written_range(printer)}}} {term}"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def written_range(self, printer: Any) -> str:
        """What stands under the sign of the sum, in LaTeX."""
        raise NotImplementedError


class sum_compositions(PartitionSum):
    """The sum of f over the whole numbers c(1) + ... + c(k) = n with every c(i) >= least.

    >>> c, (i, n, k) = sympy.Function("c"), sympy.symbols("i n k")
    >>> sum_compositions(sympy.Product(c(i), (i, 1, k)), c, n, k).subs(k, 2)
    sum_compositions(Product(c(i), (i, 1, 2)), c, n, 2)
    """

    def __new__(cls, f: Any, c: Any, n: Any, k: Any, least: Any = 1, *, evaluate: bool = False) -> Any:
        return cls.build(f, c, {"n": n, "k": k, "least": least})

    @property
    def k(self) -> sympy.Expr:
        return self.args[3]

    @property
    def least(self) -> sympy.Expr:
        return self.args[4]

    def _sympystr(self, printer: Any) -> str:
        return f"sum_compositions({printer.stringify(self.args[:4] if self.least == 1 else self.args, ', ')})"

    def written_range(self, printer: Any) -> str:
        c, n, k, least = map(printer._print, self.args[1:])
        return rf"\substack{{{c}_{{1}} + \dots + {c}_{{{k}}} = {n} \\ {c}_{{i}} \geq {least}}}"


class sum_multiplicities(PartitionSum):
    """The sum of f over the whole numbers m(1) + 2 m(2) + ... + n m(n) = n with every m(j) >= 0."""

    def __new__(cls, f: Any, m: Any, n: Any, *, evaluate: bool = False) -> Any:
        return cls.build(f, m, {"n": n})

    def written_range(self, printer: Any) -> str:
        m, n = map(printer._print, self.args[1:])
        last = rf"\left({n}\right)" if self.n.is_Add else n
        return rf"{m}_{{1}} + 2 {m}_{{2}} + \dots + {last} {m}_{{{n}}} = {n}"


def free_entries(expr: sympy.Basic) -> set[AppliedUndef]:
    """The values of undefined functions in an expression, but for those that a sum over partitions binds."""
    found = [free_entries(arg) for arg in expr.args]
    if isinstance(expr, PartitionSum):
        found[0] = {entry for entry in found[0] if entry.name != expr.name}
    return set().union(*found, [expr] if isinstance(expr, AppliedUndef) else [])


def _renamed(expr: Any, old: str, new: str) -> Any:
    if not any(entry.name == old for entry in free_entries(expr)):
        return expr
    args = [_renamed(arg, old, new) for arg in expr.args]
    if isinstance(expr, PartitionSum) and expr.name == old:
        args[0] = expr.function
    return (sympy.Function(new) if isinstance(expr, AppliedUndef) and expr.name == old else expr.func)(*args)
