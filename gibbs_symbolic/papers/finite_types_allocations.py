"""The allocations of m more individuals in the paper on finitely many types: (5)-(8). Here j is the paper's k*."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sympy import Add, Eq, Expr, S, binomial, factorial

from ..models.families.gnedin import Gnedin
from ..models.formulas.symbols import gamma, j, k, m, n, s
from ..notation import rising
from .block_products import m_i, n_i, over, s_i, sizes, split, written_out
from .common_symbols import GAMMA, GNEDIN, GNEDIN_FUTURE, GNEDIN_SAMPLE, at, joins
from .inductions import BY_INDIVIDUALS, new_block_links, old_block_links
from .records import Argument, Domain, Link, Record

NEW = (*GNEDIN_FUTURE, j >= 0, j <= m)


def _seating(old: bool, new: bool, formula: Expr) -> Iterator[Link]:
    """An allocation to old blocks, to new ones, or to both."""
    before, gains, opened = sizes("n", 2), sizes("m", 2) * old, sizes("s", 2) * new
    few = written_out(at(formula, k=2, j=len(opened), n=Add(*before), m=Add(*gains, *opened)))
    domain = (*GAMMA, *(size >= 1 for size in (*before, *opened)), *(gain >= 0 for gain in gains))
    used = Gnedin(gamma).given(before).seating(gains, opened)
    yield Link("With two blocks of each kind, it is what `seating` gives.", few, used, domain, instance=True)
    lead, *blocks = split(formula, *[k] * old, *[j] * new)
    yield Link("Base: no one is seated yet.", lead, 1, (*GNEDIN_SAMPLE, Eq(m, 0), Eq(j, 0)))
    if old:
        yield from old_block_links(lead, blocks[0], j if new else S.Zero, GNEDIN, NEW if new else GNEDIN_FUTURE)
    if new:
        yield from new_block_links(lead, at(lead, m=m + 1), blocks[-1], GNEDIN, NEW)


def _new_partition(formula: Expr) -> Iterator[Link]:
    opened = sizes("s", 2)
    domain = (*GNEDIN_SAMPLE, *(size >= 1 for size in opened), m >= Add(*opened))
    few, used = written_out(at(formula, j=2, s=Add(*opened))), Gnedin(gamma).given(n=n, k=k).new_partition(opened, m)
    yield Link("With two new blocks, it is what `new_partition` gives.", few, used, domain, instance=True)
    lead, block = split(formula, j)
    one, domain = lead / binomial(m, s), (*GNEDIN_SAMPLE, j >= 0, j <= s, s <= m)
    yield Link("Base: no one is seated yet.", one, 1, (*domain, Eq(m, 0)))
    stays = joins(GNEDIN, GNEDIN.old() + m - s, n + m, k + j)
    yield Link("Step: the next individual joins any of the old blocks.", at(one, m=m + 1), one * stays, domain)
    yield from new_block_links(one, at(one, m=m + 1, s=s + 1), block, GNEDIN, domain)


def prediction(
    name: str, title: str, quantity: str, formula: Expr, domain: Domain, argument: Argument, *sources: str, **notes: Any
) -> Record:
    follows_from = tuple(f"finite-types/{source}" for source in sources)
    return Record(
        f"finite-types/{name}", title, (formula,), domain, argument, quantity, follows_from=follows_from, **notes
    )


# The factor that (6)-(9) and (16) have in common.
RATIO = rising(k, j) / rising(n, m) * rising(k - gamma, j) * rising(gamma + n - k, m - j) / rising(gamma + n, m)
_old_blocks, NEW_BLOCKS = over(k, rising(n_i + 1, m_i)), over(j, factorial(s_i))

RECORDS = (
    prediction(
        "5",
        "One allocation of m more individuals to old blocks",
        r"p_{\mathbf{m}}(\mathbf{n})",
        1 / rising(n, m) * rising(gamma + n - k, m) / rising(gamma + n, m) * _old_blocks,
        GNEDIN_FUTURE,
        partial(_seating, True, False),
        "3",
        scheme=BY_INDIVIDUALS,
    ),
    prediction(
        "6",
        "One allocation to j new blocks",
        r"p_{\mathbf{s}}(\mathbf{n})",
        RATIO * NEW_BLOCKS,
        (*GNEDIN_SAMPLE, j >= 1, j <= m),
        partial(_seating, False, True),
        "3",
        scheme=BY_INDIVIDUALS,
    ),
    prediction(
        "7",
        "One allocation to old and new blocks",
        r"p_{\mathbf{s},\mathbf{m}}(\mathbf{n})",
        RATIO * _old_blocks * NEW_BLOCKS,
        NEW,
        partial(_seating, True, True),
        "3",
        scheme=BY_INDIVIDUALS,
        reading="In the text above it, the sum over the old blocks has the upper limit m. It is read as k.",
    ),
    prediction(
        "8",
        "One partition of the s individuals of new species",
        r"P(s_{1},\dots,s_{j} \mid K_{n} = k)",
        RATIO * binomial(m, s) * rising(n + k, m - s) * NEW_BLOCKS,
        (*GNEDIN_SAMPLE, j >= 0, j <= s, s <= m),
        _new_partition,
        "3",
        scheme=f"The steps are for one of the C(m, s) choices of the s individuals. {BY_INDIVIDUALS}",
        reading="It is the chance of one set partition of any s of the individuals, not of the sizes alone.",
    ),
)
