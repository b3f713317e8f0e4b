"""Papers as records: the two that the toolkit rests on, the models' shortcuts, and users' own files.

A `Record` holds a formula as printed and an argument, which turns that formula into identities for the prover.
"""

from .results import Result, Suggestion
from .selection import assert_verified, verify
from .suggestions import suggest

__all__ = ["Result", "Suggestion", "assert_verified", "suggest", "verify"]
