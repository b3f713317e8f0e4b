"""Sums over compositions and multiplicities as SymPy objects."""

import pickle

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.notation.partition_sums import free_entries

c, w = sympy.Function("c"), sympy.Function("w")
a, i, k, n = sympy.symbols("a i k n")
TERM = sympy.Product(a * c(i), (i, 1, k))
SUMS = [gs.sum_compositions(TERM, c, n, k), gs.sum_compositions(TERM, "c", n, k, 0), gs.sum_multiplicities(TERM, c, n)]


@pytest.mark.parametrize("total", SUMS)
def test_a_sum_binds_its_parts(total):
    assert total.free_symbols == {a, k, n}
    assert not free_entries(total)
    assert total.subs(c, w) == total.subs(sympy.Symbol("c"), 2) == total
    assert total.xreplace({sympy.Symbol("c"): 2, c(i): 3}) == total
    assert total.subs({a: 1, k: 2, n: 3}).is_number
    assert free_entries(total.subs(a, c(1))) == free_entries(total.xreplace({a: c(1)})) == {c(1)}


@pytest.mark.parametrize("total", SUMS)
def test_a_sum_is_copied_and_printed(total):
    assert pickle.loads(pickle.dumps(total)) == total.func(*total.args) == total
    assert sympy.sympify(str(total), {type(total).__name__: type(total)}).args[2:] == total.args[2:]
    assert sympy.latex(total).startswith(r"\sum_")


def test_sizes_must_be_whole():
    with pytest.raises(gs.GibbsError, match="whole number"):
        gs.sum_compositions(1, c, "1/2", k)
