"""Proofs, counterexamples, closed forms and recurrences."""

from .prover import prove
from .recurrences import Recurrence, recurrence
from .simplest import closed_form, simplify
from .verdicts import Verdict

__all__ = ["Recurrence", "Verdict", "closed_form", "prove", "recurrence", "simplify"]
