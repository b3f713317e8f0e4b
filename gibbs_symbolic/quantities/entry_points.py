"""`prove` and `derive`. The models are slow to load, so they are imported only when one is given."""

import re
from typing import TYPE_CHECKING, Any

import sympy

from .. import proving
from ..errors import GibbsError
from ..proving import Verdict
from ..proving.links import worst_link
from ..proving.prover import TIMEOUT
from ..proving.statements.arguments import conditions_of, expression_of, statement_of
from ..terms.deadline import seconds, time_limit
from ..text import symbols_in

if TYPE_CHECKING:
    from .deriving import Derived

_RELATION = re.compile(r"[<>=≤≥≠]|\\(?:[lg]eq?|neq?|in|sim)(?![A-Za-z])")


def prove(
    lhs: Any, rhs: Any = None, assuming: Any = (), timeout: float | None = TIMEOUT, model: Any = None, define: Any = ()
) -> Verdict:
    """Prove or refute ``lhs = rhs`` for all admissible values. `lhs` may be a whole statement, and then needs no `rhs`.

    A `model`, which may be text such as ``"PitmanYor(sigma, theta)"``, gives probabilities and moments their meaning.
    `define` has the author's own notation, as texts ``left := right``.

    >>> prove("sum(binomial(n, k)^2, k, 0, n) = binomial(2n, n)").status
    'proved'
    >>> prove("sum((-1)^k binomial(n, k), k, 0, n) = 0").counterexample
    {'n': 0}
    """
    if _are_conditions(rhs) and _is_statement(lhs):  # The later arguments each come one place early.
        if isinstance(timeout, str | list | tuple):
            timeout, define = TIMEOUT, timeout
        rhs, assuming, model = None, rhs, model if assuming == () else assuming
    if model is None:
        return proving.prove(lhs, rhs, assuming, timeout, define)
    from .claims_on_models import decide_on_model
    from .model_text import read_model
    from .setting import Setting

    setting = Setting.of(read_model(model))
    display = statement_of(lhs, rhs, assuming, define, True, {symbol.name for symbol in setting.symbols})
    return worst_link(display, timeout, lambda link, conditions: decide_on_model(link, conditions, setting))


def derive(
    quantity: Any, model: Any, assuming: Any = (), define: Any = (), timeout: float | None = TIMEOUT
) -> sympy.Expr:
    """The shortest proved formula for a probability or a moment. It has a sum only where none closes.

    >>> derive("E[z^{K_n}]", "Dirichlet(theta)")
    rising(theta*z, n)/rising(theta, n)
    """
    return derivation_of(quantity, model, assuming, timeout, define).formula


def derivation_of(quantity: Any, model: Any, assuming: Any, timeout: float | None, define: Any = ()) -> "Derived":
    """What `derive` returns, with its domain and its proof."""
    from .deriving import Derived
    from .model_text import read_model
    from .setting import Setting

    setting, quantity = Setting.of(read_model(model)), expression_of(quantity, "quantity", define, has_model=True)
    if not isinstance(quantity, sympy.Expr):
        raise GibbsError("derive takes one quantity, such as 'Var[K_n]'; prove takes a statement")
    with time_limit(seconds(timeout)):
        return Derived.of(quantity, list(conditions_of(assuming, symbols_in([quantity]))), setting)


def _is_statement(value: Any) -> bool:
    return bool(isinstance(value, sympy.Rel | sympy.And) or (isinstance(value, str) and _RELATION.search(value)))


def _are_conditions(value: Any) -> bool:
    return isinstance(value, list | tuple) or (
        _is_statement(value) and not re.search(r"[|]|\\sum|\\mid|Piecewise", str(value))
    )
