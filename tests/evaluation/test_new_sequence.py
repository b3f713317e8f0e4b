import subprocess
import sys

# The table is read when the notation is imported, so the row is added in a new process.
PROGRAM = """
import pytest, sympy
from gmpy2 import mpq
import gibbs_symbolic as gs
from gibbs_symbolic import arithmetic
from gibbs_symbolic.errors import OutOfScope
from gibbs_symbolic.terms.sequences import SEQUENCES

arithmetic.limits.scaled = lambda n, k, a: (n + k) * mpq(a) ** k
fields = {"indices": ("n", "k"), "parameters": {"a": None}, "exact": "limits:scaled", "enclosure": None}
SEQUENCES.append(SEQUENCES[0]._replace(name="scaled", **fields))

n, k, a = sympy.symbols("n k a")
total, third = sympy.Sum(gs.scaled(n, k, a) / (n + k), (k, 0, n)), sympy.Rational(1, 3)
assert gs.evaluate(total, n=40, a=third) == (1 - third**41) / (1 - third)
assert str(gs.evaluate(total, n=40, a=third, digits=5)) == "1.5000"
assert gs.evaluate(gs.scaled(n, k, a), n=4, k=2) == gs.scaled(4, 2, a)
for digits in (None, 5):
    with pytest.raises(gs.Undefined, match="the indices of scaled must be integers"):
        gs.evaluate(gs.scaled(n, k, a), digits, n=third, k=2, a=1)
with pytest.raises(OutOfScope):
    gs.evaluate(gs.scaled(n, k, a), 5, n=4, k=2, a=sympy.sqrt(2))
"""


def test_a_new_row_evaluates_exactly_and_in_balls():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
