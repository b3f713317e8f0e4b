"""How long an expression is to read, and shorter ways to write its polynomials, products and sums.

These are guesses. The simplifier keeps one only once it is proved.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import Any

import sympy
from sympy import Add, Expr, Mul, S, Sum

from ...errors import TooLarge
from ...notation import falling, rising
from ...terms.deadline import tick
from ..statements.domains import Domain

# Nothing is multiplied out past so many terms, or this power; and no polynomial with more terms is collected.
MAX_TERMS, MAX_POWER, MAX_COLLECTED = 300, 12, 40
# What a second copy of a sum costs, beside its own length.
REPEAT = 30
# What a minus sign in front of a product costs: an author would take a negative factor out of a factorial.
MINUS = 5
# And a fraction within a fraction.
NESTED = 3


def length(expr: Any) -> float:
    """About the number of signs that a reader meets."""
    sums = [part for part in sympy.preorder_traversal(expr) if isinstance(part, Sum)] if expr.has(Sum) else []
    is_negated = expr.is_Mul and expr.could_extract_minus_sign()
    return _length(expr) + MINUS * is_negated + REPEAT * (len(sums) - len(set(sums)))


@lru_cache(maxsize=2**16)
def _length(expr: Any) -> float:
    if expr.is_Rational:
        return (expr.p < 0) / 4 + (expr.q != 1) + 1 + expr.p.bit_length() // 7 / 2
    if expr.is_Pow and expr.exp == -1:
        return _length(expr.base) + 1 / 4
    inside = sum(map(_length, expr.args))
    if expr.is_Add:
        return inside + len(expr.args) / 2
    if expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.Tuple):
        is_nested = _is_fraction(expr) and any(
            map(_is_fraction, (x for part in expr.args if part.is_Add for x in part.args))
        )
        return inside - (expr.is_Mul and expr.args[0] == -1) + NESTED * is_nested
    is_stepless = isinstance(expr, rising | falling) and expr.args[2] == 1
    return inside + (5 if isinstance(expr, Sum) else 3.5 if isinstance(expr, sympy.Function) else 1) - is_stepless


def _is_fraction(expr: Any) -> bool:
    return isinstance(expr, Expr) and any(x.is_Pow and x.exp.is_negative for x in Mul.make_args(expr))


def shortest(*forms: Any) -> Any:
    return min(forms, key=length)


def is_rational(expr: Expr) -> bool:
    """Whether it is made of symbols and fractions by the four operations."""
    if expr.is_Add or expr.is_Mul:
        return all(map(is_rational, expr.args))
    return bool(is_rational(expr.base) and expr.exp.is_Integer if expr.is_Pow else expr.is_Symbol or expr.is_Rational)


def _size(expr: Expr) -> int:
    """A bound on the number of terms of a rational function, multiplied out."""
    if expr.is_Pow:
        return _size(expr.base) ** min(abs(int(expr.exp)), 20) + abs(int(expr.exp)) // MAX_POWER * MAX_TERMS
    return sum(map(_size, expr.args)) if expr.is_Add else int(sympy.prod(map(_size, expr.args)))


@lru_cache(maxsize=4096)
def factored(expr: Expr) -> Expr:
    """A rational function in lowest terms, as a product. One that would be long is left as it is."""
    tick()
    if expr.is_Mul or expr.is_Pow:
        return Mul(*(factored(base) ** power for base, power in (x.as_base_exp() for x in Mul.make_args(expr))))
    is_line = all(term.as_coeff_Mul()[1].is_Atom for term in Add.make_args(expr))
    return expr if is_line or _size(expr) > 200 * MAX_TERMS else sympy.factor(expr)


@lru_cache(maxsize=4096)
def _collected(polynomial: Expr) -> Expr:
    """The shortest of a polynomial by the powers of each of its symbols, with coefficients in factors."""
    if not polynomial.is_Add or len(polynomial.args) > MAX_COLLECTED or not polynomial.is_polynomial():
        return polynomial
    forms = [polynomial]
    for x in sympy.ordered(polynomial.free_symbols):
        parts: dict[Expr, list[Expr]] = defaultdict(list)
        for coefficient, power in (term.as_independent(x, as_Add=False) for term in polynomial.args):
            parts[power].append(coefficient)
        if 1 < len(parts) < len(polynomial.args):
            forms.append(Add(*(power * _in_factors(Add(*terms)) for power, terms in parts.items())))
    return shortest(*forms)


def _in_factors(expr: Expr) -> Expr:
    factors = (factor.as_base_exp() for factor in Mul.make_args(factored(expr)))
    return shortest(Mul(*(_collected(base) ** power for base, power in factors)), expr)


def laid_out(expr: Expr, domain: Domain) -> Expr:
    """The same sums and products, with their polynomials factored or collected and their signs in order."""
    if is_rational(expr) and expr.is_Add:
        return shortest(expr, _with_signs(_in_factors(expr), domain))
    if expr.is_Add:
        return gathered([laid_out(term, domain) for term in expr.args], domain)
    if expr.is_Pow and expr.exp.is_Integer:
        return _with_signs(laid_out(expr.base, domain) ** expr.exp, domain)
    if not expr.is_Mul:
        return _plainly(expr)
    rational, others = sympy.sift(expr.args, is_rational, binary=True)
    rest = Mul(*(laid_out(factor, domain) for factor in others))
    written = (
        Mul(*rational),
        Mul(*(laid_out(each, domain) for each in rational)),
        _in_factors(factored(Mul(*rational))),
    )
    return shortest(*(_with_signs(_merged(each * rest), domain) for each in written))


def _plainly(factor: Expr) -> Expr:
    if isinstance(factor, rising | falling):
        x, n, step = factor.args
        if n in (0, 1):
            return factor.doit(deep=False)
        if all(term.could_extract_minus_sign() for term in Add.make_args(n)):
            return 1 / _plainly(factor.func((x + factor.direction * n * step).expand(), -n, step))
        return sympy.factorial(n) if (type(factor), x, step) == (rising, 1, 1) else factor
    return factor


def _with_signs(product: Expr, domain: Domain) -> Expr:
    """1 - x where that is positive, and no minus sign in front where a difference can take it."""
    sign, factors = product.as_coeff_Mul()
    kept: list[tuple[Expr, Expr]] = []
    free = []
    for base, power in (factor.as_base_exp() for factor in Mul.make_args(factors)):
        if base.is_Add and power.is_Integer:
            minus = sum(term.could_extract_minus_sign() for term in base.args)
            if minus == len(base.args) or (minus and is_rational(base) and domain.implies(base < 0)):
                sign, base = sign * (-1) ** power, -base
            elif minus and power % 2 and not (is_rational(base) and domain.excludes(base < 0)):
                free.append(len(kept))
        kept.append((base, power))
    if sign < 0 and free:
        base, power = kept[free[-1]]
        sign, kept[free[-1]] = -sign, (-base, power)
    for place, (base, power) in enumerate(kept):
        if sign < 0 and isinstance(base, rising) and power == 1:
            x, n, step = base.args
            if domain.implies(x < 0) and domain.implies(n >= 1):
                sign, kept[place] = -sign, (-x * _plainly(rising(x + step, n - 1, step)), power)
    return Mul(sign, *(base**power for base, power in kept))


def _merged(product: Expr) -> Expr:
    """Rising factorials that run on from each other or from a factor, or that start or end alike, as one."""
    for step in sympy.ordered({S.One, *(each.args[2] for each in product.atoms(rising))}):
        runs = []
        for base, power in (factor.as_base_exp() for factor in Mul.make_args(product)):
            if power.is_Integer and isinstance(base, rising) and base.args[2] == step:
                runs.append((base, *base.args[:2], sympy.sign(power)))
            elif power.is_Integer and isinstance(base, sympy.factorial) and step == 1:
                runs.append((base, S.One, base.args[0], sympy.sign(power)))
            elif power.is_Integer and isinstance(base, sympy.gamma) and step == 1:
                runs.append((base, S.One, base.args[0] - 1, sympy.sign(power)))
            elif power.is_Integer and is_rational(base):
                runs.append((base, base, S.One, sympy.sign(power)))
        for (one, x, a, up), (other, y, b, down) in permutations(runs, 2):
            gap, joined = (y - x).expand(), None
            if up == down and a + b != 2 and gap == (a * step).expand():
                joined = x, a + b
            elif up != down and a != 1 and gap in (0, ((a - b) * step).expand()):
                joined = x + b * step if gap == 0 else x, a - b
            if joined:
                run = _plainly(rising(joined[0].expand(), joined[1].expand(), step))
                if length(shorter := product / one**up / other**down * run**up) < length(product):
                    return _merged(shorter)
    powers = product.as_powers_dict()
    for base, power in powers.items():
        if (
            isinstance(base, rising | falling)
            and base.args[2] == 1
            and powers.get(sympy.factorial(base.args[1])) == -power
        ):
            x, n, _ = base.args
            binomial = sympy.binomial((x + n - 1).expand() if isinstance(base, rising) else x, n)
            if _length(binomial) <= _length(base):
                return _merged(product * binomial**power * sympy.factorial(n) ** power / base**power)
    return product


def monomials(expr: Expr) -> dict[Expr, Expr]:
    """The expression as a polynomial in all that is not rational in it: each product of those, with its coefficient."""
    tick()
    if is_rational(expr):
        return {S.One: expr}
    found: dict[Expr, Expr] = defaultdict(lambda: S.Zero)
    if expr.is_Add:
        for key, coefficient in (pair for term in expr.args for pair in monomials(term).items()):
            found[key] += coefficient
    elif expr.is_Mul or (expr.is_Pow and expr.base.is_Add and expr.exp in range(2, MAX_POWER)):
        first, rest = expr.as_two_terms() if expr.is_Mul else (expr.base, expr.base ** (expr.exp - 1))
        later = monomials(rest)
        for key, coefficient in monomials(first).items():
            for other, factor in later.items():
                found[key * other] += coefficient * factor
    else:
        return {expr: S.One}
    if len(found) > MAX_TERMS:
        raise TooLarge("the expression has too many terms")
    return dict(found)


def _common(terms: list[Expr]) -> Expr:
    """The factors that all the terms have."""
    first, *others = (term.as_coeff_Mul()[1].as_powers_dict() for term in terms)
    common = S.One
    for base, power in first.items():
        powers = [power, *(other.get(base, S.Zero) for other in others)]
        if len(set(powers)) == 1 or all((each * power).is_positive and S(each).is_number for each in powers):
            common *= base ** min(powers, key=lambda each: abs(each) if S(each).is_number else 0)
    numbers = [term.as_coeff_Mul()[0] for term in terms]
    return common * (abs(numbers[0]) if len(set(map(abs, numbers))) == 1 else 1)


def _groups(terms: list[Expr]) -> Iterator[tuple[Expr, list[Expr], list[Expr]]]:
    """For each factor of several terms: all that those terms share, what is left of them, and the other terms."""
    holders: dict[Any, list[int]] = defaultdict(list)
    for place, term in enumerate(terms):
        for base, power in term.as_coeff_Mul()[1].as_powers_dict().items():
            holders[base, S(power).could_extract_minus_sign()].append(place)
    for places in dict.fromkeys(tuple(places) for places in holders.values() if len(places) > 1):
        if not (common := _common([terms[place] for place in places])).is_number:
            others = [term for place, term in enumerate(terms) if place not in places]
            yield common, [terms[place] / common for place in places], others


def gathered(terms: list[Expr], domain: Domain) -> Expr:
    """The sum, with common factors taken out for as long as that makes it shorter."""
    tick()
    plain = Add(*terms)
    groups = sorted(_groups(terms), key=lambda group: length(group[0] * Add(*group[1]) + Add(*group[2])))
    forms = [plain, *([_with_signs(_in_factors(plain), domain)] if is_rational(plain) else [])]
    for common, inside, others in groups[: 1 if len(terms) > 6 else 2]:
        product = _with_signs(common * gathered(inside, domain), domain)
        forms.append(gathered([product, *others], domain) if others else product)
    return shortest(*forms)
