"""Samples: how many individuals of each species were seen, from Python objects and from files."""

from .reading import read_sample
from .sample import Sample, as_sample

__all__ = ["Sample", "as_sample", "read_sample"]
