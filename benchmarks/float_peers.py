"""What a competent user would write in floats, with no error bound. A histogram is a list of (size, how many)."""

import math
import random

import numpy as np

log_gamma = np.vectorize(math.lgamma)


def log_rising_row(x, length):
    return np.concatenate([[0], np.cumsum(np.log(x + np.arange(length)))])


def normalized(logs):
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def new_species_table(alpha, theta, n, k, m):
    """The law of the new species under Pitman-Yor, by its Markov chain."""
    law, opening = np.zeros(m + 2), theta + alpha * (k + np.arange(m + 2))
    law[0] = 1
    for t in range(m):
        moved = law[: t + 1] * opening[: t + 1] / (theta + n + t)
        law[: t + 1] -= moved
        law[1 : t + 2] += moved
    return law[: m + 1]


def block_size_law(alpha, n, k):
    """The law of (size - 1) of one of k blocks: a power of a tilted series, by FFT."""
    spare = n - k
    extra, logs = np.arange(spare + 1), log_rising_row(1 - alpha, spare) - log_rising_row(2, spare)
    low, high = -5, 1e-2
    for _ in range(50):
        tilt = (low + high) / 2
        tilted = normalized(logs + tilt * extra)
        low, high = (tilt, high) if k * (tilted @ extra) < spare else (low, tilt)
    length = 1 << (8 * spare).bit_length()
    law = tilted * np.fft.irfft(np.fft.rfft(tilted, length) ** (k - 1), length)[spare::-1]
    return law / law.sum()


def reobserved_mean(alpha, theta, n, k, m):
    """The mean number of old species seen again under Pitman-Yor, given only n and k."""
    rest = theta + n - (1 - alpha) - np.arange(n - k + 1)
    first = math.lgamma(rest[0] + m) - math.lgamma(rest[0]) - math.lgamma(theta + n + m) + math.lgamma(theta + n)
    missed = first + np.concatenate([[0], np.cumsum(np.log(rest[1:] / (rest[1:] + m)))])
    return k * (block_size_law(alpha, n, k) @ -np.expm1(missed))


def reobserved_interval(alpha, theta, histogram, m, draws=4000):
    """Its 95% interval given the sizes, by simulation."""
    sizes = np.repeat(*zip(*histogram, strict=True))
    generator = np.random.default_rng(1)
    shares = generator.dirichlet(np.append(sizes - alpha, theta + len(sizes) * alpha), draws)
    return np.quantile((generator.multinomial(m, shares)[:, :-1] > 0).sum(1), [0.025, 0.975])


def mixture_mean(alpha, prior_mean, n, k, m):
    """The mean number of new species under a geometric prior on the number of species, for alpha < 0."""
    species = np.arange(k, k + 16.0 * prior_mean)
    mass = -alpha * species
    prior = (species - 1) * np.log1p(-1 / prior_mean)
    posterior = normalized(
        prior + log_gamma(species + 1) - log_gamma(species - k + 1) - log_gamma(mass + n) + log_gamma(mass)
    )
    missed = (
        log_gamma(mass + n + alpha + m) - log_gamma(mass + n + alpha) - log_gamma(mass + n + m) + log_gamma(mass + n)
    )
    return posterior @ ((species - k) * -np.expm1(missed))


def ngg_reobserved_mean(alpha, beta, histogram, m):
    """Under the normalized generalized gamma model. The grid suits beta near 700 and some thousands of individuals."""
    n, k = sum(size * count for size, count in histogram), sum(count for _, count in histogram)
    x = np.linspace(8, 16, 1500)
    shifted, species = np.log(np.exp(x) + beta ** (1 / alpha)), np.arange(k, k + m + 1)
    integrand = (n + m) * (x - shifted) - np.exp(alpha * shifted) + species[:, None] * alpha * shifted
    weights = species * np.log(alpha) + np.logaddexp.reduce(integrand, 1)
    stirling, new, j = np.full(m + 1, -np.inf), np.empty(m + 1), np.arange(m + 1)
    stirling[0] = 0
    for s in range(m + 1):
        new[s] = np.logaddexp.reduce(stirling[: s + 1] + weights[: s + 1])
        if s < m:
            stay = np.log(np.maximum(s - j[1 : s + 2] * alpha, 1e-300))
            stirling[1 : s + 2], stirling[0] = np.logaddexp(stirling[: s + 1], stirling[1 : s + 2] + stay), -np.inf
    factorials, old = log_rising_row(1, m), log_rising_row(n - k * alpha, m)
    individuals = normalized(new - factorials + (old - factorials)[::-1])
    missed = [
        np.exp(log_rising_row(n - k * alpha - size + alpha, m) - old)[::-1] @ individuals for size, _ in histogram
    ]
    return k - sum(count * chance for (_, count), chance in zip(histogram, missed, strict=True))


def simulate(alpha, theta, n):
    """The block sizes of a Pitman-Yor partition."""
    sizes, joined = [1], []
    for i in range(1, n):
        u = random.random() * (theta + i)
        if u >= i - len(sizes) * alpha:
            sizes.append(1)
            continue
        block = joined[int(u)] if u < len(joined) else int((u - len(joined)) / (1 - alpha))
        sizes[block] += 1
        joined.append(block)
    return sizes


def new_singletons_interval(alpha, theta, n, k, m, draws=4000):
    """The 95% interval of the new species seen once under Pitman-Yor, by simulating all the draws side by side."""
    generator = np.random.default_rng(1)
    species, alone = np.zeros(draws), np.zeros(draws)
    for t in range(m):
        ticket = generator.random(draws) * (theta + n + t) - theta - (k + species) * alpha
        opened = ticket < 0
        alone += opened
        alone -= ~opened & (ticket < alone * (1 - alpha))
        species += opened
    return np.quantile(alone, [0.025, 0.975])
