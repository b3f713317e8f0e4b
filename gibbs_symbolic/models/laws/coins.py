"""How many heads some independent coins can give, but for a negligible chance."""

import math

from flint import arb


def band_ends(mean: float, variance: float, depth: float) -> tuple[int, int]:
    """The ends outside which Bennett's inequality leaves 2 exp(-depth). The 1 covers the rounding of these floats.

    Its exponent is convex in the distance from the mean, so Newton's steps from Bernstein's distance stay safe.
    """
    variance += 1e-14 * mean + 1e-200
    reach = depth / 3 + math.sqrt(depth**2 / 9 + 2 * depth * variance)
    for _ in range(2):
        slope = math.log1p(reach / variance)
        reach -= ((variance + reach) * slope - reach - depth) / slope
    return math.floor(mean - reach - 1), math.ceil(mean + reach + 1)


def coins_band(fewest: int, most: int, share: arb, log_odds: arb) -> range:
    """The numbers of heads outside which so many coins, each with this chance, fall with at most exp(-log_odds)."""
    chance, depth = float(share), max(float(log_odds.upper()), 0) + 1
    low, high = (band_ends(count * chance, most * chance * (1 - chance + 1e-15), depth) for count in (fewest, most))
    return range(max(low[0], 0), min(high[1], most) + 1)
