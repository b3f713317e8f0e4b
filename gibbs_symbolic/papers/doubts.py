"""Why a display that is false as an identity may still be right in its paper."""

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef

from ..notation.random_counts import ModelSymbol, PartitionChance
from ..proving import Verdict
from ..text import symbols_in, whole_text
from ..text.subscripted import entry_of

DEFINE, ASSUME = "declare it with 'gibbs: define'", "state the domain with 'gibbs: assume'"


def is_undefined_function(refusal: str) -> bool:
    """Whether the parser refused a display only for a name that it takes for a function, and does not know."""
    return any(words in refusal for words in ("authors use", "is not a known function", "or a function?"))


def doubt(verdict: Verdict, has_model: bool, has_conditions: bool) -> str:
    """The reason not to call a refuted link of a document false, if there is one. Its prose has not been read."""
    link, point = verdict.statement, verdict.counterexample or {}
    is_on_model = link.has(ModelSymbol)
    if name := _undefined(link, has_model):
        return f"{name} has no definition: {DEFINE}"
    if not is_on_model:
        left, right = (set(symbols_in([side])) for side in link.args)
        if lone := next((side for side in link.args if side.is_Symbol and side.name not in left & right), None):
            return f"it may define or restrict {whole_text(lone)}, since it is no identity: write := for a definition"
        is_elementary = not link.has(ExprWithLimits, sympy.Limit, sympy.Function)
        if (left - right and right - left) or (is_elementary and left != right):
            return "it is no identity, and may be a condition on its letters"
    where = ", ".join(f"{name} = {whole_text(value)}" for name, value in point.items())
    is_real = any(not getattr(value, "is_Integer", False) for value in point.values())
    if "is undefined" in verdict.reason or (not link.is_Equality and is_real and not (has_conditions or has_model)):
        return f"{verdict.reason}{' at ' * bool(where)}{where}, which the text may exclude: {ASSUME}" if where else ""
    return ""


def _undefined(link: sympy.Basic, has_model: bool) -> str:
    """A function or a subscripted letter with no meaning. One that is summed on both sides is arbitrary data."""
    summed = {
        call.name
        for binder in link.atoms(ExprWithLimits)
        for call in binder.atoms(AppliedUndef)
        if all(side.has(call.func) or side.has(ModelSymbol) for side in link.args)
    }
    if link.has(PartitionChance):
        return ""
    names = [call.name for call in link.atoms(AppliedUndef) if not (has_model and call.name == "V")]
    entries = ((x.name, entry_of(x.name)) for x in link.free_symbols)
    names += [name for name, entry in entries if entry and not entry.subscript.isdigit() and entry.letter not in summed]
    return min((name for name in names if name not in summed), default="")
