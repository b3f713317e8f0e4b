r"""The random counts of a partition, and their probabilities and means, as SymPy objects that stay as written.

They have no value until a model gives them one, in ``quantities/``. An event is a SymPy relation between expressions
in the counts, or an ``And``, ``Or`` or ``Not`` of such. A condition is an event, such as ``Eq(Species(n), k)``, or
``GivenSample(n)``, or an ``And`` of them.

>>> n, m, k, j = sympy.symbols("n m k j")
>>> Probability(sympy.Eq(NewSpecies(m, n), j), sympy.Eq(Species(n), k))
P(K_{m}^{(n)} = j | K_{n} = k)
>>> Probability(is_new(n + 1), GivenSample(n))
P(X_{n + 1} = new | X_{1:n})
>>> print(sympy.latex(Covariance(Species(n), SpeciesOfSize(1, n))))
\operatorname{Cov}\left[K_{n}, M_{1,n}\right]
"""

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.core.relational import Relational
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean


class ModelSymbol(sympy.Expr):
    """Anything that needs a model to have a value."""

    is_commutative = True
    is_number = False

    def __new__(cls, *args: Any) -> Any:
        return super().__new__(cls, *(sympy.sympify(arg, strict=True) for arg in args))

    def is_constant(self, *wrt: Any, **flags: Any) -> None:
        return None

    def _eval_simplify(self, **options: Any) -> sympy.Expr:
        return self

    def _sympystr(self, printer: Any) -> str:
        return self.written(printer, False)

    def _latex(self, printer: Any) -> str:
        return self.written(printer, True)

    def written(self, printer: Any, is_latex: bool) -> str:
        """The spelling that the literature uses."""
        raise NotImplementedError


class Count(ModelSymbol):
    """A random whole number. Its arguments come in the order in which they are printed."""

    letter: str
    looks_ahead = False  # whether the last two arguments are m more individuals, and the n that came before them

    def written(self, printer: Any, is_latex: bool) -> str:
        indices = [printer._print(arg) for arg in self.args]
        above = f"^{{({indices.pop()})}}" if self.looks_ahead else ""
        return f"{self.letter}_{{{','.join(indices)}}}{above}"


class Species(Count):
    """``Species(n)`` is K_n, the number of species among n individuals. ``Species(sympy.oo)`` counts the population."""

    letter = "K"


class SpeciesOfSize(Count):
    """``SpeciesOfSize(l, n)`` is M_{l,n}, the number of species seen exactly l times among n individuals."""

    letter = "M"


class NewSpecies(Count):
    """``NewSpecies(m, n)`` is K_m^{(n)}, the number of species that m more individuals add to those of the first n."""

    letter, looks_ahead = "K", True


class NewSpeciesOfSize(Count):
    """``NewSpeciesOfSize(l, m, n)`` is N_{l,m}^{(n)}, the number of new species seen exactly l times among the m."""

    letter, looks_ahead = "N", True


class NewIndividuals(Count):
    """``NewIndividuals(m, n)`` is L_m^{(n)}, the number of the m that belong to new species."""

    letter, looks_ahead = "L", True


class SeenAgain(Count):
    """``SeenAgain(m, n)`` is R_m^{(n)}, the number of old species that are seen again among the m."""

    letter, looks_ahead = "R", True


class SeenAgainTimes(Count):
    """``SeenAgainTimes(l, m, n)`` is R_{l,m}^{(n)}, the number of old species seen exactly l times among the m."""

    letter, looks_ahead = "R", True


class FirstOfSpecies(Count):
    """``FirstOfSpecies(t)`` is 1 if individual t is the first of its species, and else 0. ``is_new`` is its event."""

    def written(self, printer: Any, is_latex: bool) -> str:
        event = _event(printer, is_new(self.args[0]), is_latex)
        return rf"\mathbb{{1}}\left\{{{event}\right\}}" if is_latex else f"1({event})"


def is_new(t: Any) -> Boolean:
    """The event X_t = new."""
    return sympy.Eq(FirstOfSpecies(t), 1, evaluate=False)


class GivenSample(Boolean):
    """``GivenSample(n)`` is the condition X_1, ..., X_n: a sample of k species, of sizes ``Function("n")(i)``."""

    def __new__(cls, size: Any) -> Any:
        return sympy.Basic.__new__(cls, sympy.sympify(size, strict=True))

    def _sympystr(self, printer: Any) -> str:
        return f"X_{{1:{printer._print(self.args[0])}}}"

    _latex = _sympystr


class Summary(ModelSymbol):
    """A probability or a moment. Its last argument is the condition, which is ``sympy.true`` if there is none."""

    names: tuple[str, str]  # in plain text and in LaTeX
    brackets = "[]"

    @property
    def operands(self) -> tuple[Any, ...]:
        return self.args[:-1]

    @property
    def given(self) -> Boolean:
        return self.args[-1]

    def written(self, printer: Any, is_latex: bool) -> str:
        inside = ", ".join(_event(printer, operand, is_latex) for operand in self.operands)
        if self.given is not sympy.true:
            inside += (r" \mid " if is_latex else " | ") + _event(printer, self.given, is_latex)
        left, right = self.brackets[0], self.brackets[1]
        return (
            rf"{self.names[1]}\left{left}{inside}\right{right}" if is_latex else self.names[0] + left + inside + right
        )


class Probability(Summary):
    """``Probability(event, given=True)`` is P(event | given)."""

    names, brackets = ("P", r"\mathbb{P}"), "()"

    def __new__(cls, event: Any, given: Any = True) -> Any:
        return super().__new__(cls, event, given)


class Expectation(Summary):
    """``Expectation(x, given=True)`` is E[x | given], for any expression x in the counts."""

    names = "E", r"\mathbb{E}"

    def __new__(cls, x: Any, given: Any = True) -> Any:
        return super().__new__(cls, x, given)


class Variance(Summary):
    """``Variance(x, given=True)`` is Var[x | given]."""

    names = "Var", r"\operatorname{Var}"

    def __new__(cls, x: Any, given: Any = True) -> Any:
        return super().__new__(cls, x, given)


class Covariance(Summary):
    """``Covariance(x, y, given=True)`` is Cov[x, y | given]."""

    names = "Cov", r"\operatorname{Cov}"

    def __new__(cls, x: Any, y: Any, given: Any = True) -> Any:
        return super().__new__(cls, x, y, given)


class Weight(ModelSymbol):
    """``Weight(n, k)`` is V_{n,k}. Under a model, ``Function("V")(n, k)`` means the same."""

    def written(self, printer: Any, is_latex: bool) -> str:
        return f"V_{{{','.join(map(printer._print, self.args))}}}"


class PartitionChance(ModelSymbol):
    """The EPPF: the chance of one partition. The letter of its sizes, if it has one, also stands for their sum.

    >>> k, j, a = sympy.symbols("k j a")
    >>> PartitionChance("n", k), PartitionChance("n", k, extra=[1]), PartitionChance("n", k, enlarged=j)
    (p(n_1, ..., n_{k}), p(n_1, ..., n_{k}, 1), p(n_1, ..., n_{j} + 1, ..., n_{k}))
    >>> PartitionChance(extra=[a, 2])
    p(a, 2)
    """

    def __new__(cls, letter: Any = "n", blocks: Any = 0, enlarged: Any = 0, extra: Iterable[Any] = ()) -> Any:
        """There are ``blocks`` blocks of sizes ``Function(letter)(i)``, and then blocks of the ``extra`` sizes.

        The block with the index ``enlarged`` has one more individual. The index 0 enlarges none.
        """
        return super().__new__(cls, Str(str(letter)), blocks, enlarged, sympy.Tuple(*extra))

    def written(self, printer: Any, is_latex: bool) -> str:
        letter, blocks, enlarged, extra = self.args
        name, dots = printer._print(sympy.Symbol(letter.name)), r"\dots" if is_latex else "..."
        middle = [f"{name}_{{{printer._print(enlarged)}}} + 1", dots] if enlarged != 0 else []
        sizes = [f"{name}_1", dots, *middle, f"{name}_{{{printer._print(blocks)}}}"] if blocks != 0 else []
        return f"p({', '.join([*sizes, *map(printer._print, extra)])})"


def _event(printer: Any, event: Any, is_latex: bool) -> str:
    if isinstance(event, sympy.And):
        return ", ".join(_event(printer, part, is_latex) for part in event.args)
    if isinstance(event, Relational) and isinstance(event.lhs, FirstOfSpecies) and event == is_new(event.lhs.args[0]):
        return f"X_{{{printer._print(event.lhs.args[0])}}} = " + (r"\text{new}" if is_latex else "new")
    if isinstance(event, sympy.Eq):
        return f"{printer._print(event.lhs)} = {printer._print(event.rhs)}"
    return str(printer._print(event))
