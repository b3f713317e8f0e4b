"""The table of named sequences. A row says what the parser, the printer, the evaluator and the prover need of one.

The checker trusts a row's `Rules`. It must not load the evaluator, so a row gives the evaluator's routines by name.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from .expressions import mul, reciprocal, subtract
from .polynomials import Poly
from .syntax import Binomial, Entry, Expr, Gamma, If, Power, Rising


class Rules(NamedTuple):
    """What is taken as known of a sequence. The functions take an entry's arguments, unless it is said otherwise.

    With an `arity` of 2 or more it is a triangle T(n, k), which is 0 unless 0 <= k <= n. `formula` gives the entry for
    n >= 0, or `None`. `recurrence` gives the a and b of ``T(n, k) = a T(n - 1, k - 1) + b T(n - 1, k)``, for n >= 1 and
    T(0, 0) = 1. `positive_if` gives a form that makes T(n, k) positive for 1 <= k <= n wherever it is positive itself.

    With an arity of 1, `value` gives T(n) at an ``int``. Either T(n) is the sum of ``definition(n, j)`` over j = 0..n,
    and is undefined for n < 0, or it is ``sum(c * T(n - i))`` for the `constants` c, with i from 1, at every integer n.
    Where that sum is a theorem rather than the usual definition, `cites` names it for a verdict.
    """

    arity: int
    formula: Callable[..., Expr | None] = lambda *arguments: None
    recurrence: Callable[..., tuple[Poly, Poly]] | None = None
    positive_if: Callable[..., Poly | None] = lambda *arguments: None
    value: Callable[[int], Any] | None = None
    definition: Callable[[Poly, Poly], Expr] | None = None
    constants: tuple[int, ...] = ()
    cites: str | None = None


class Sequence(NamedTuple):
    """`name` is the one in text and in SymPy. Its whole `indices` come first; a parameter may have a default.

    `latex` takes a function that prints, and the arguments. `exact` and `enclosure` name functions in `arithmetic/`,
    as ``module:function``, of ``int`` indices and rational parameters. The first gives a rational number. The second
    gives a ball at the working precision, and is `None` if the exact value is to be rounded.
    In a certificate it is an entry with the head and the further arguments in `stored`.
    """

    name: str
    indices: tuple[str, ...]
    parameters: Mapping[str, int | None]
    latex: Callable[..., str]
    exact: str
    enclosure: str | None
    stored: tuple[Any, ...]
    rules: Rules
    is_sympys: bool = False  # whether SymPy's function of this name is used


def _stirling_formula(n: Poly, k: Poly, alpha: Poly, r: Poly, step: Poly) -> Expr | None:
    """The edges of the triangle, and its column 1."""
    ring = n.ring
    if not k or n is k:
        return Rising(-r, n - k, step)
    if k is ring.one and not r:
        return If(n - 1, Rising(step - alpha, n - 1, step), ring.zero)
    if k is ring.one and alpha and alpha.is_constant and n.variables:
        return mul(subtract(Rising(-r, n, step), Rising(-r - alpha, n, step), ring), ring.one / alpha)
    return None


def _stirling_latex(show: Callable[[Any], str], n: Any, k: Any, alpha: Any, r: Any) -> str:
    return f"S_{{{show(n)},{show(k)}}}^{{-1,{show(-alpha)}{'' if r == 0 else ',' + show(r)}}}"


def _connection_latex(show: Callable[[Any], str], n: Any, k: Any, eta: Any, beta: Any, r: Any) -> str:
    """The r-Stirling numbers have Broder's braces, where a subscript p or q would show a q-analogue."""
    if (eta, beta) == (0, 1) and r.is_Atom and str(r) not in ("0", "p", "q"):
        return rf"\genfrac{{\{{}}{{\}}}}{{0pt}}{{}}{{{show(n + r)}}}{{{show(k + r)}}}_{{{show(r)}}}"
    return rf"\operatorname{{connection}}\left({','.join(map(show, (n, k, eta, beta, r)))}\right)"


# The step is 1, but for the numbers of the second kind.
STIRLING = Rules(
    arity=5,
    formula=_stirling_formula,
    recurrence=lambda n, k, alpha, r, step: (n.ring.one, (n - 1) * step - k * alpha - r),
    positive_if=lambda n, k, alpha, r, step: step - alpha if not r and step.whole in (0, 1) else None,
)


def _second_kind(n: Poly, k: Poly) -> Entry:
    return Entry((n, k, n.ring.minus_one, n.ring.zero, n.ring.zero), "stirling")


def _single(name: str, latex: str, rules: Rules, is_sympys: bool = True) -> Sequence:
    """A row with one index and no parameter."""
    return Sequence(
        name, ("n",), {}, lambda show, n: latex % show(n), f"classical:{name}", None, (name,), rules, is_sympys
    )


_BELL = Rules(1, value=fmpz.bell_number, definition=_second_kind)
_BERNOULLI = Rules(
    1,
    value=fmpq.bernoulli,
    definition=lambda n, j: mul(
        Power(n.ring.minus_one, j), Gamma(j + 1), _second_kind(n, j), reciprocal(j + 1, n.ring)
    ),
    cites="the formula for Bernoulli numbers in Stirling numbers",
)
_DERANGEMENTS = Rules(
    1,
    value=lambda n: reduce(lambda count, i: count * i + (-1) ** i, range(1, n + 1), 1),
    definition=lambda n, j: mul(Gamma(n + 1), Power(n.ring.minus_one, j), reciprocal(Gamma(j + 1), n.ring)),
    cites="Montmort's formula for derangements",
)
_FIBONACCI = Rules(1, value=lambda n: fmpz.fib_ui(abs(n)) * (-1 if n < 0 and n % 2 == 0 else 1), constants=(1, 1))

SEQUENCES = [
    Sequence(
        "stirling",
        ("n", "k"),
        {"alpha": None, "r": 0},
        _stirling_latex,
        exact="stirling.generalized:number",
        enclosure="stirling.enclosed:number",
        stored=("stirling", 1),
        rules=STIRLING,
    ),
    Sequence(
        "stirling2",
        ("n", "k"),
        {},
        lambda show, n, k: rf"\genfrac{{\{{}}{{\}}}}{{0pt}}{{}}{{{show(n)}}}{{{show(k)}}}",
        exact="stirling.second_kind:number",
        enclosure="stirling.second_kind:enclosure",
        stored=("stirling", -1, 0, 0),
        rules=STIRLING,
    ),
    Sequence(
        "lah",
        ("n", "k"),
        {"r": 0},
        lambda show, n, k, r: _stirling_latex(show, n, k, -1, r),
        exact="stirling.generalized:lah",
        enclosure="stirling.enclosed:lah",
        stored=("lah",),
        rules=Rules(3, lambda n, k, r: mul(Gamma(n + 1), reciprocal(Gamma(k + 1), n.ring), Binomial(n - r - 1, n - k))),
    ),
    Sequence(
        "connection",
        ("n", "k"),
        {"eta": None, "beta": None, "r": 0},
        _connection_latex,
        exact="classical:connection",
        enclosure=None,
        stored=("connection",),
        rules=Rules(5, lambda n, k, eta, beta, r: Entry((n, k, -beta, -r, -eta), "stirling")),
    ),
    Sequence(
        "eulerian",
        ("n", "k"),
        {},
        lambda show, n, k: rf"\genfrac{{\langle}}{{\rangle}}{{0pt}}{{}}{{{show(n)}}}{{{show(k)}}}",
        exact="classical:eulerian",
        enclosure=None,
        stored=("eulerian",),
        rules=Rules(
            2,
            formula=lambda n, k: n.ring.one if not k else Binomial(n.ring.zero, n) if n is k else None,
            recurrence=lambda n, k: (n - k, k + 1),
        ),
    ),
    _single("bell", r"\operatorname{bell}\left(%s\right)", _BELL),
    _single("bernoulli", r"\operatorname{bernoulli}\left(%s\right)", _BERNOULLI, is_sympys=False),
    _single("subfactorial", r"\operatorname{subfactorial}\left(%s\right)", _DERANGEMENTS),
    _single("fibonacci", r"\operatorname{fibonacci}\left(%s\right)", _FIBONACCI),
]
RULES_BY_HEAD = {row.stored[0]: row.rules for row in SEQUENCES}


def rules_of(entry: Entry) -> Rules:
    return RULES_BY_HEAD[entry.head]
