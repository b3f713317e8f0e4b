"""A brute-force urn: seat individuals one at a time by a one-step rule, and add up the paths.

It shares no code and no formula with the package. A rule is ``rule(n, k) -> (unit, new)``: an old species of size
c has chance ``(c - alpha) * unit``, and a new one has chance ``new``.
"""

from collections import defaultdict
from fractions import Fraction
from math import prod


class Urn:
    def __init__(self, alpha, rule):
        self.alpha, self.rule = Fraction(alpha), rule

    def steps(self, sizes):
        """The (sizes after one more individual, chance) pairs."""
        if not sizes:
            return [((1,), Fraction(1))]
        unit, new = self.rule(sum(sizes), len(sizes))
        old = [((*sizes[:i], c + 1, *sizes[i + 1 :]), (c - self.alpha) * unit) for i, c in enumerate(sizes)]
        steps = [*old, ((*sizes, 1), new)]
        assert sum(chance for _, chance in steps) == 1
        return [(after, chance) for after, chance in steps if chance]

    def grow(self, sizes, m):
        """The law of the block sizes, in order of appearance, after m more individuals."""
        law = {tuple(sizes): Fraction(1)}
        for _ in range(m):
            after = defaultdict(Fraction)
            for state, chance in law.items():
                for following, step in self.steps(state):
                    after[following] += chance * step
            law = after
        return law

    def path(self, sizes, blocks):
        """The chance that the next individuals go to exactly these blocks, in turn."""
        sizes, chance = tuple(sizes), Fraction(1)
        for block in blocks:
            padded = (*sizes, 0) if block == len(sizes) else sizes
            after = (*padded[:block], padded[block] + 1, *padded[block + 1 :])
            chance *= dict(self.steps(sizes)).get(after, 0)
            if not chance:
                break
            sizes = after
        return chance

    def futures(self, sizes, m):
        """Under complete information: (sizes before, sizes after, chance)."""
        return [(tuple(sizes), after, chance) for after, chance in self.grow(sizes, m).items()]

    def futures_given(self, n, k, m):
        """The same, when only n and k are known."""
        samples = {sizes: chance for sizes, chance in self.grow((), n).items() if len(sizes) == k}
        total = sum(samples.values())
        return [
            (before, after, share / total * chance)
            for sizes, share in samples.items()
            for before, after, chance in self.futures(sizes, m)
        ]


def law_of(futures, statistic):
    """The law of ``statistic(sizes before, sizes after)``."""
    law = defaultdict(Fraction)
    for before, after, chance in futures:
        law[statistic(before, after)] += chance
    return dict(law)


def gnedin(gamma, zeta=0):
    def rule(n, k):
        total = Fraction(n * n + gamma * n + zeta)
        return (n - k + gamma) / total, (k * k - gamma * k + zeta) / total

    return Urn(-1, rule)


def pitman_yor(alpha, theta):
    return Urn(alpha, lambda n, k: (1 / Fraction(theta + n), (theta + k * alpha) / Fraction(theta + n)))


def fisher(alpha, species):
    return pitman_yor(alpha, -alpha * species)


def species_posterior(alpha, prior, n, k):
    """Bayes' rule on one path to k species among n: all the species first, then the rest in the first of them."""
    path = [*range(k), *[0] * (n - k)]
    joint = {species: chance * fisher(alpha, species).path((), path) for species, chance in prior.items()}
    return {species: chance / sum(joint.values()) for species, chance in joint.items() if chance}


def mixture(alpha, prior):
    def rule(n, k):
        rules = [(p, fisher(alpha, species).rule(n, k)) for species, p in species_posterior(alpha, prior, n, k).items()]
        return tuple(sum(p * chances[part] for p, chances in rules) for part in (0, 1))

    return Urn(alpha, rule)


def factorial_moment(law, r):
    return sum(prod(range(x - r + 1, x + 1)) * chance for x, chance in law.items())
