"""Exponentials, logarithms, powers and quotients of expressions that are not polynomials."""

from random import Random

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.checker.statements import read_statement
from gibbs_symbolic.errors import Inapplicable
from gibbs_symbolic.proving.statements.claims import Claim
from gibbs_symbolic.proving.statements.json_trees import tree
from gibbs_symbolic.terms.collect import combined
from gibbs_symbolic.terms.normal_form import Reader


@pytest.mark.parametrize(
    ("statement", "assuming", "conditions"),
    [
        ("exp(exp(x) - 1)*exp(1 - 2*exp(x)) = 1/exp(exp(x))", [], 0),
        ("x/(exp(x) - 1) + x = x/(1 - exp(-x))", ["x > 0"], 0),
        ("1/(2 - exp(x)) - 1 = (exp(x) - 1)/(2 - exp(x))", [], 1),
        ("(1 - (1 - x)^a)^(b + 1) = (1 - (1 - x)^a)^b - (1 - x)^a*(1 - (1 - x)^a)^b", ["x > 0", "x < 1", "a > 0"], 0),
        ("(b - log(1 - w))^(-a - 1)*b = (b - log(1 - w))^(-a)*(1 + log(1 - w)/(b - log(1 - w)))", ["w < 1"], 1),
        ("log(x*(1 - x)^2/y) = log(x) + 2*log(1 - x) - log(y)", ["x > 0", "x < 1", "y > 0"], 0),
        ("(x/(1 - x))^a*(2 - 2*x)^a = (2*x)^a", ["x > 0", "x < 1"], 0),
        ("exp(-a*log(1 - x)) = (1 - x)^(-a)", ["x < 1"], 0),
        ("1/log(1 - x) + 1 = (1 + log(1 - x))/log(1 - x)", ["x > 0", "x < 1"], 0),
        ("1/(sqrt(5) - 1) = (sqrt(5) + 1)/4", [], 0),
    ],
)
def test_identities(statement, assuming, conditions):
    verdict = gs.prove(statement, assuming=assuming)
    assert verdict.status == "proved" and bool(verdict.conditions) == bool(conditions)


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (["^", ["*", "x", "y"], "a"], ["*", ["^", "x", "a"], ["^", "y", "a"]]),
        (["log", ["*", "x", "y"]], ["+", ["log", "x"], ["log", "y"]]),
        (["^", ["^", "x", 2], ["number", "1/2"]], "x"),
        (["*", 0, ["^", ["+", ["^", ["^", "x", 2], ["number", "1/2"]], "x"], -1]], 0),
        (["*", 0, ["^", ["+", ["^", 2, "n"], -1], -1]], 0),
        (["*", 0, ["^", ["log", ["+", "n", 1]], -1]], 0),
        (["*", 0, ["^", ["+", ["gamma", ["+", "x", 1]], ["*", -1, "x", ["gamma", "x"]]], -1]], 0),
    ],
)
def test_false_or_undefined_statements_are_rejected(lhs, rhs):
    statement = {"integers": ["n"], "parameters": ["x", "y", "a"], "assuming": [[">=", "n"]], "weights": {}}
    certificate = {"format": "gibbs_symbolic certificate", "version": 1, "proof": [{"rule": "algebra"}]}
    assert gs.check(certificate | {"statement": statement | {"lhs": rhs, "rhs": rhs}})
    assert not gs.check(certificate | {"statement": statement | {"lhs": lhs, "rhs": rhs}})


def test_the_normal_form_keeps_the_value():
    x, y, a = sympy.symbols("x y a", real=True)
    random, read = Random(0), 0

    def draw(depth):
        if not depth:
            return random.choice([x, y, 1 - x, x - 1, -2 * x, x * y, x - y, sympy.Integer(2), sympy.exp(x)])
        u, v = draw(depth - 1), draw(random.randrange(depth))
        return random.choice([u + v, u - v, 1 - u, u * v, u / v, u**a, u ** (a - 1), sympy.exp(u), sympy.log(u)])

    for _ in range(120):
        claim = Claim(expr := draw(3), sympy.S.Zero, [x > 0, x < 1, a > 0, y > -9])
        try:
            sides, cell, _ = read_statement(claim.statement())
            terms = combined(Reader(cell).terms(sides[0]))
        except Inapplicable:
            continue
        read += 1
        total = sympy.Add(*(claim.expr(tree(term.expression())) for term in terms))
        point = {x: sympy.Rational(3, 7), y: sympy.Rational(random.choice([-5, 1, 13]), 11), a: sympy.Rational(2, 3)}
        expected, found = (complex(each.evalf(30, subs=point)) for each in (expr, total))
        assert found == pytest.approx(expected), expr
    assert read > 60
