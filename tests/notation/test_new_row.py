import subprocess
import sys

# The table is read when the notation is imported, so the rows are added in a new process.
PROGRAM = """
import pickle
import pytest, sympy
from gmpy2 import mpq
import gibbs_symbolic as gs
from gibbs_symbolic import arithmetic
from gibbs_symbolic.terms.sequences import SEQUENCES

arithmetic.limits.geometric = lambda n, ratio, first: first * mpq(ratio) ** n
fields = {"indices": ("n",), "parameters": {"ratio": 2, "first": 1}, "exact": "limits:geometric", "enclosure": None}
SEQUENCES.append(SEQUENCES[0]._replace(name="geometric", latex=lambda show, n, *rest: "g_" + show(n), **fields))
SEQUENCES.append(SEQUENCES[0]._replace(name="twin"))

n, x = sympy.symbols("n x")
g = gs.geometric
assert g is gs.notation.geometric and "geometric" in gs.__all__
assert (g(5), g(2, "1/3"), g(3, first=5), gs.twin(4, 2, -1)) == (32, sympy.Rational(1, 9), 40, 36)
assert (str(g(1, "1/3", digits=5)), str(gs.twin(4, 2, "1/2", digits=3))) == ("0.33333", "3.75")
assert [str(e) for e in (g(n), g(n, 3), g(n, 2, 3))] == ["geometric(n)", "geometric(n, 3)", "geometric(n, 2, 3)"]
assert sympy.latex(g(n)) == "g_n"
assert pickle.loads(pickle.dumps(g(n, x))) == g(n, x)
assert g(n, x).subs({n: 3, x: 3}) == gs.evaluate(g(n, x), n=3, x=3) == 27
assert g(3, x).expand() == g(3, x) and g(3, x).diff(x) == sympy.Derivative(g(3, x), x)
assert float(g(3, x).subs(x, 0.5)) == 0.125
with pytest.raises(gs.GibbsError, match="n must be an integer in geometric"):
    g("1/2")
"""


def test_a_new_row_is_a_function_with_no_other_edit():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
