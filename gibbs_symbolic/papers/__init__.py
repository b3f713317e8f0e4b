"""Papers as records: the two that the toolkit rests on, the models' shortcuts, and users' own files.

The two papers are files in ``data/``, in the format that users write.
"""

from .results import Result, Suggestion
from .selection import assert_verified, verify
from .suggestions import suggest

__all__ = ["Result", "Suggestion", "assert_verified", "suggest", "verify"]
