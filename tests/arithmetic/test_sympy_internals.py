"""What `sympy_internals` relies on. When SymPy, gmpy2 or Python changes, a failure here names the part to mend."""

import copy
import re
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import mpmath
import pytest
import sympy
from gmpy2 import mpq, mpz
from sympy.printing.pycode import PythonCodePrinter

import gibbs_symbolic as gs
from gibbs_symbolic.arithmetic import sympy_internals as internals
from gibbs_symbolic.arithmetic import to_sympy
from gibbs_symbolic.notation.sums import OuterSum

x, j, k = sympy.symbols("x j k")
LONG = mpq(mpz(10) ** 5000 + 1, 3)
PLAIN = sympy.Rational(10**5000 + 1, 3)


def test_gmpy2_reads_the_slots_of_a_fraction_and_takes_no_gcd():
    assert Fraction.__slots__ == ("_numerator", "_denominator")
    assert internals.coprime(2, 4).as_integer_ratio() == (2, 4)


def test_a_float_is_a_raw_mpmath_float_and_a_precision():
    value = internals.float_from(mpmath.mpf(0.75)._mpf_, 80)
    assert value == sympy.Float(0.75, precision=80) and internals.precision_of(value) == 80
    assert internals.to_mpmath(value + 2 * sympy.I, 53) == mpmath.mpc(0.75, 2)


def test_float_new_can_keep_a_zero_in_a_subclass():
    zero = internals.float_from(mpmath.mpf(0)._mpf_, 80)
    assert zero.is_Float and zero == 0
    assert sympy.Float(0) != 0


def test_sympy_hashes_and_orders_by_the_name_of_a_class():
    assert hash(to_sympy(LONG)) == hash(PLAIN) and to_sympy(LONG).compare(PLAIN) == 0


def test_priority_leaves_arithmetic_to_a_long_number_but_not_with_a_matrix():
    assert sympy.Expr._op_priority < to_sympy(LONG)._op_priority < sympy.Matrix._op_priority
    assert x * to_sympy(LONG) == x * PLAIN


def test_sympy_takes_floats_through_as_mpf_val():
    number = to_sympy(1 / LONG)
    assert str(number.evalf(3)) == "3.00e-5000"
    assert number._as_mpf_val(53) == (1 / PLAIN)._as_mpf_val(53)


@pytest.mark.parametrize("printer", [str, sympy.latex, sympy.pretty])
def test_printers_reach_a_rational_through_the_extended_methods(printer):
    assert all(len(printer(expr)) < 500 for expr in (PLAIN * x, x - PLAIN, x**PLAIN))


def test_a_root_of_a_plain_rational_goes_through_eval_power():
    assert sympy.sqrt(PLAIN).args == (PLAIN, sympy.S.Half)


def test_only_the_constructor_of_a_sum_moves_cases_out_of_an_inner_sum():
    inner = sympy.Sum(sympy.Piecewise((1, j > k), (0, True)), (j, 0, 2))
    assert sympy.Sum(inner + 1, (k, 0, 1)).function != inner + 1
    assert OuterSum(inner + 1, (k, 0, 1)).function == inner + 1


def test_n_looks_up_a_sum_in_the_evalf_table():
    assert import_module("sympy.core.evalf").evalf_table[sympy.Sum].__module__ == internals.__name__
    assert sympy.Sum(gs.stirling2(k, 30), (k, 0, 31)).evalf(5) == sympy.Float(466, 5)


def test_series_and_doit_are_methods_of_sum_and_product():
    assert sympy.Product(1 + k * x, (k, 1, 3)).series(x, 0, 2) == 1 + 6 * x + sympy.O(x**2)
    assert sympy.Sum(gs.stirling2(k, 1), (k, 1, 500)).doit() == 500


def test_lambdify_is_known_by_its_settings_and_imports_what_the_printer_names():
    assert not PythonCodePrinter()._settings["allow_unknown_functions"]
    assert sympy.lambdify(x, gs.rising(x, 2), "math")(3) == 12
    assert sympy.lambdify(x, gs.rising(x, 2), [{"rising": lambda *args: -1}, "math"])(3) == -1


def test_copyreg_comes_before_the_constructors_of_sympy():
    written = sympy.Mul(k, 1 / k, evaluate=False)
    assert copy.deepcopy(written).args == written.args
    assert copy.deepcopy(sympy.Sum(written, (k, 1, 2))).function.args == written.args


def test_no_other_module_uses_these_private_parts():
    private = re.compile(
        r"\._(new|prec|numerator|op_priority|as_mpf_val|to_mpmath|settings|module_format)\b|evalf_table"
    )
    users = [path.name for path in Path(gs.__file__).parent.rglob("*.py") if private.search(path.read_text("utf-8"))]
    assert users == ["sympy_internals.py"]
