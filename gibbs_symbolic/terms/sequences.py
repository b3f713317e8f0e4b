"""The table of named sequences. A row says what the parser, the printer, the evaluator and the prover need of one.

The checker trusts a row's `Rules`. It must not load the evaluator, so a row gives the evaluator's routines by name.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .expressions import mul, reciprocal, subtract
from .polynomials import Poly
from .syntax import Binomial, Entry, Expr, Gamma, If, Rising


class Rules(NamedTuple):
    """What is taken as known of a triangle of numbers T(n, k), which are 0 unless 0 <= k <= n.

    Each field is a function of an entry's arguments. `formula` gives the entry for n >= 0, or `None`.
    `recurrence` gives the a and b of ``T(n, k) = a T(n - 1, k - 1) + b T(n - 1, k)``, for n >= 1 and T(0, 0) = 1.
    `positive_if` gives a form that makes T(n, k) positive for 1 <= k <= n wherever it is positive itself, or `None`.
    """

    arity: int
    formula: Callable[..., Expr | None]
    recurrence: Callable[..., tuple[Poly, Poly]] | None = None
    positive_if: Callable[..., Poly | None] = lambda *arguments: None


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


# The step is 1, but for the numbers of the second kind.
STIRLING = Rules(
    arity=5,
    formula=_stirling_formula,
    recurrence=lambda n, k, alpha, r, step: (n.ring.one, (n - 1) * step - k * alpha - r),
    positive_if=lambda n, k, alpha, r, step: step - alpha if not r and step.whole in (0, 1) else None,
)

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
]
RULES_BY_HEAD = {row.stored[0]: row.rules for row in SEQUENCES}


def rules_of(entry: Entry) -> Rules:
    return RULES_BY_HEAD[entry.head]
