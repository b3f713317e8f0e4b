"""Polynomials, cells and terms from text. n, m and k are integers; x and y are parameters."""

from flint import fmpq

from gibbs_symbolic.checker.statements import read_statement
from gibbs_symbolic.proving.statements.translation import to_tree
from gibbs_symbolic.terms.normal_form import Reader
from tests.proving.textbook import read

_, EVERYWHERE, SCOPE = read_statement(
    {"integers": ["n", "m", "k"], "parameters": ["x", "y"], "assuming": [], "weights": {}, "lhs": 0, "rhs": 0}
)
RING = SCOPE.ring
N, M, K = range(3)


def expr(text):
    return SCOPE.expr(to_tree(read(text)))


def poly(text):
    return SCOPE.poly(to_tree(read(text)))


def cell(*forms):
    return EVERYWHERE.given(*map(poly, forms))


def term(text, *forms):
    (found,) = Reader(cell(*forms)).terms(expr(text))
    return found


def at(polynomial, **values):
    """The value of a polynomial. Variables that are not named are 0."""
    point = [fmpq(values.get(name, 0)) for name in RING.names]
    return polynomial.top(*point) / polynomial.bottom(*point)
