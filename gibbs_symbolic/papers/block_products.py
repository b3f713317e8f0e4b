"""Formulas over a variable number of blocks: how they are written, and how they are taken apart.

The size of block i is the symbol ``n_i``, ``m_i``, ``s_i`` or ``z_i``, inside a product or sum over i.
"""

from typing import Any

from sympy import Expr, Function, Mul, Product, S, Sum, Symbol, symbols

from ..errors import OutOfScope
from ..models.formulas.symbols import i, j, k, m, n, r, s
from .common_symbols import p

n_i, m_i, s_i = symbols("n_i m_i s_i", integer=True)
z_i = Symbol("z_i", real=True)
SIZES = (n_i, m_i, s_i, z_i)


def over(count: Expr, factor: Expr) -> Expr:
    """The product of the factor over the blocks i = 1..count."""
    return Product(factor, (i, 1, count))


class compositions(Function):
    """``compositions(term, total, count, least)``: the sum over n_1..n_count >= least that add up to the total."""

    def _latex(self, printer: Any) -> str:
        term, total, count, least = map(printer._print, self.args)
        return rf"\left[\sum_{{n_{{1}} + \dots + n_{{{count}}} = {total},\ n_{{i}} \ge {least}}} {term}\right]"


class partitions(Function):
    """``partitions(term, total, count)``: the sum over the partitions of a set into blocks of sizes n_i."""

    def _latex(self, printer: Any) -> str:
        term, total, count = map(printer._print, self.args)
        return rf"\left[\sum_{{\mathcal{{P}}_{{[{total}]}}^{{{count}}}}} {term}\right]"


def split(formula: Expr, *counts: Expr) -> tuple[Expr, ...]:
    """What stands outside the products over 1..count, and then the factor of one block for each count."""
    lead, factors = S.One, dict.fromkeys(counts, S.One)
    for part in Mul.make_args(formula):
        base, power = part.as_base_exp()
        if isinstance(base, Product) and base.limits in [((i, 1, count),) for count in counts]:
            factors[base.limits[0][2]] *= base.function**power
        else:
            lead *= part
    if lead.has(*SIZES) or any(factor.has(i, j, k, m, n, p, r, s) for factor in factors.values()):
        raise OutOfScope("the formula is not a product over all the blocks of a factor that depends on the block alone")
    return lead, *factors.values()


def inside(formula: Expr, kind: type[Function], *ranges: Any) -> Expr:
    """For a multiple of a sum of this kind over these ranges, the same multiple of its term."""
    sums = [part for part in Mul.make_args(formula) if isinstance(part, kind)]
    if len(sums) != 1 or sums[0].args[1:] != ranges:
        raise OutOfScope(f"the formula is not a sum over the {kind.__name__} that the argument covers")
    return formula / sums[0] * sums[0].args[0]


def sizes(letter: str, count: int) -> list[Symbol]:
    """The sizes of blocks 1..count, as `written_out` names them."""
    return [Symbol(f"{letter}_{place}", integer=True) for place in range(1, count + 1)]


def written_out(formula: Expr) -> Expr:
    """The formula with each product over a known number of blocks multiplied out."""

    def blocks(product: Product) -> Expr:
        _, low, high = product.limits[0]
        if not (low.is_Integer and high.is_Integer):
            raise OutOfScope("a product does not run over the blocks")
        names = (
            {size: Symbol(f"{size.name[0]}_{place}", integer=True) for size in SIZES} | {i: place}
            for place in range(low, high + 1)
        )
        return Mul(*(product.function.xreplace(each) for each in names))

    return formula.replace(lambda part: isinstance(part, Product), blocks)


def summand(formula: Expr, index: Symbol, low: Any, high: Any) -> Expr:
    """For a multiple of one sum over this range, the same multiple of its term."""
    sums = [part for part in Mul.make_args(formula) if isinstance(part, Sum) and part.limits[-1][0] == index]
    if len(sums) != 1 or sums[0].limits != ((index, low, high),):
        raise OutOfScope(f"the formula is not a sum over {index} from {low} to {high}")
    return formula / sums[0] * sums[0].function
