"""Samples: how many individuals of each species were seen, from Python objects and from files."""

from gibbs_symbolic.samples.sample import Sample, as_sample

__all__ = ["Sample", "as_sample"]
