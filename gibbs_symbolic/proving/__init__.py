"""Proofs, counterexamples, closed forms and recurrences."""

from .closed_forms import closed_form
from .prover import prove
from .recurrences import Recurrence, recurrence
from .verdicts import Verdict

__all__ = ["Recurrence", "Verdict", "closed_form", "prove", "recurrence"]
