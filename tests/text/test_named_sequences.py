"""A row of the table of sequences is read and printed with no code of its own in text/."""

import subprocess
import sys

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic import notation
from gibbs_symbolic.terms.sequences import SEQUENCES


@pytest.mark.parametrize("row", SEQUENCES, ids=lambda row: row.name)
def test_each_row_is_read_in_both_notations(row):
    arguments = sympy.symbols([*row.indices, *row.parameters])
    expected = getattr(notation, row.name)(*arguments, evaluate=False)
    assert gs.parse(str(expected)) == expected
    assert gs.parse(rf"\operatorname{{{row.name}}}({', '.join(map(gs.latex, arguments))})") == expected
    assert gs.parse(gs.latex(expected)) == expected
    with pytest.raises(gs.GibbsError, match=f"{row.name} takes"):
        gs.parse(f"{row.name}({', '.join('1' * (len(arguments) + 1))})")


def test_a_new_row_is_enough():
    program = r"""
from gibbs_symbolic.terms.sequences import SEQUENCES
lah = next(row for row in SEQUENCES if row.name == "lah")
SEQUENCES.append(lah._replace(name="novel", latex=lambda show, n, k, r: f"N({show(n)}|{show(k)})"))
import gibbs_symbolic as gs
print(gs.parse("novel(n, k)"), gs.parse(r"\operatorname{novel}(4, 2)"), gs.latex(gs.parse("novel(n, 2k)")), sep=";")
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output.strip() == "novel(n, k);36;N(n|2 k)"
