"""Proofs, counterexamples, closed forms and recurrences."""

from .expanding import Asymptotic, asymptotic
from .prover import prove
from .recurrences import Recurrence, recurrence
from .simplest import closed_form, simplify
from .verdicts import Verdict

__all__ = ["Asymptotic", "asymptotic", "Recurrence", "Verdict", "closed_form", "prove", "recurrence", "simplify"]
