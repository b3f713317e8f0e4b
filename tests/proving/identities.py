"""The summation problems of identities.json, as SymPy objects."""

import json
from pathlib import Path

import sympy

PROBLEMS = json.loads(Path(__file__).with_name("identities.json").read_text())


def read(problem):
    """The two sides and the assumptions. SymPy reads this project's own file, so no parser of ours is under test."""
    names = {name: sympy.Symbol(name, integer=True) for name in "ijksv"}
    names |= {name: sympy.Symbol(name, integer=True, **{sign: True}) for name, sign in problem["integers"].items()}
    names |= {name: sympy.Symbol(name, real=True) for name in problem["parameters"]}
    lhs, rhs = (problem[side] and sympy.sympify(problem[side], locals=names) for side in ("lhs", "rhs"))
    return lhs, rhs, [sympy.sympify(text, locals=names) for text in problem["constraints"]]
