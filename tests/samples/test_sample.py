import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import sympy

from gibbs_symbolic.samples import Sample, as_sample


@pytest.mark.parametrize(
    "counts",
    [
        [3, 1, 0, 1],
        (size for size in (1, 3, 1)),
        Counter("aaabc"),
        {"oak": 3.0, "ash": "1", "elm": sympy.Integer(1)},
        np.array([3, 1, 1], dtype=np.uint8),
        pd.Series([3, 1, 1], index=[7, 8, 9]),
        Sample([(1, 1), (3, 1), (1, 1), (0, 0), (7, 0)]),
    ],
)
def test_every_kind_of_counts(counts):
    sample = as_sample(counts)
    assert (sample.n, sample.k, sample.histogram) == (5, 3, ((1, 2), (3, 1)))


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([], "empty"),
        ([0, 0], "empty"),
        ([2, -1], "-1"),
        ([0.5, 0.5], "whole"),
        ([2, float("nan")], "nan"),
        ([sympy.Symbol("x")], "whole"),
        ("counts.csv", "read_sample"),
        ({1, 2}, "flat list"),
        ([[1, 2]], "flat list"),
        (pd.DataFrame({1: [2]}), "flat list"),
        (5, "flat list"),
    ],
)
def test_refuses(counts, cause):
    with pytest.raises(ValueError, match=cause):
        as_sample(counts)


def test_is_immutable_and_pickles_without_expanding():
    sample = Sample({2: 10**15})
    assert pickle.loads(pickle.dumps(sample)) == sample
    assert sample.n == 2 * 10**15
    with pytest.raises(AttributeError):
        sample.n = 3
