"""Enclosures of the integrals in the weights of the two Poisson-Kingman models.

Each is an integral over the real line of a function that is analytic in a strip, taken by the trapezoid rule. If the
integral of |f| along the line Im = y is at most M, that side of the strip adds at most M/(exp(2 pi |y|/h) - 1) to
the error of the rule with step h, by Poisson's summation formula and a shift of the contour.
The nodes left out are bounded by a majorant of f.

Neighbours in a row share their nodes, since f is geometric in k at each. The errors, over f at one fixed node, are
sums or integrals of geometric sequences, and so are greatest at an end of the row.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import accumulate, repeat
from operator import mul

from flint import acb, arb, ctx

from ...arithmetic.power_sums import power_sums
from ...errors import TooLarge

# A weight of a real sample takes from 30 to a few hundred nodes. This many take a few seconds.
_MOST_NODES = 300_000


def tilted_integrals(n: int, ks: range, alpha: arb, beta: arb) -> list[arb]:
    """For each k, the integral of f(y) = v^n (1 + v)^(k alpha - n) exp(beta - beta (1 + v)^alpha), where v = e^y.

    log f is concave, so beyond any node its values fall at least as fast as they have. Off the real line,
    |1 + v e^(it)| >= (1 + v) cos(t/2), and the angle of 1 + v e^(it) is at most t; so |f| is at most a constant
    times the f of a smaller beta.
    """
    middle = ks[len(ks) // 2]

    def log_f(y: arb, k: int = middle, tilt: arb = beta) -> arb:
        size = y.exp().log1p()
        return n * y - (n - k * alpha) * size + beta - tilt * (alpha * size).exp()

    def slope(y: arb, k: int) -> arb:
        return n - (n - k * alpha + alpha * beta * (alpha * y.exp().log1p()).exp()) / (1 + (-y).exp())

    modes = {k: _falling_root(partial(slope, k=k)) for k in {ks[0], middle, ks[-1]}}
    mode = modes[middle]
    if _is_imprecise(log_f(mode)):
        return [arb.nan()] * len(ks)
    width = _width(lambda step: log_f(mode) - log_f(mode + step).max(log_f(mode - step)))
    peaks = {k: log_f(mode, k) for k in (ks[0], ks[-1])}

    def log_line(t: arb) -> arb:
        shrink = (t / 2).cos()
        tilt = beta * shrink**alpha * (alpha * t).cos()
        lines = (_log_concave_integral(partial(log_f, k=k, tilt=tilt), modes[k], width) for k in peaks)
        bounds = (line - (n - k * alpha) * shrink.log() - peaks[k] for k, line in zip(peaks, lines, strict=True))
        return reduce(arb.max, bounds)

    tolerance = width.log() - _log_accuracy()
    step, aliasing = _step(log_line, arb(1.25).min(16 * width * _log_accuracy().sqrt()), tolerance)
    centre, small = mode.exp().log1p(), (tolerance - step.log()).exp()
    firsts, ratios, error = [arb(1)], [arb(1)], 2 * aliasing
    for direction in (step, -step):
        before = [arb(1)] * len(peaks)
        for node in _nodes():
            y = mode + (node + 1) * direction
            ends = [(log_f(y, k) - peak).exp() for k, peak in peaks.items()]
            firsts.append(ends[0])
            ratios.append((alpha * (y.exp().log1p() - centre)).exp())
            if all(value < small and value < last for value, last in zip(ends, before, strict=True)):
                error += step * sum(value * value / (last - value) for value, last in zip(ends, before, strict=True))
                break
            before = ends
    sums = (step * total + arb(0, error.abs_upper()) for total in power_sums(firsts, ratios, len(ks)))
    return _scaled(sums, peaks[ks[0]].exp(), (alpha * centre).exp())


def stable_integrals(n: int, ks: range, alpha: arb, t: arb) -> list[arb]:
    """For each order = n - k alpha, the inverse Laplace transform of s^-order exp(-s^alpha) at t.

    That is the stable density, integrated ``order`` times. On the parabola s = mu (1 + iu)^2 it is the integral of
    g(u) = s^-order exp(st - s^alpha) mu (1 + iu)/pi. The real part of (1 + iu)^(2 alpha) is at least
    1 - alpha max(2 alpha - 1, 0) u^2, so |g(u)| <= g(0) exp(-c u^2) with the c of ``decay``. Each line Im u = y is the
    parabola of mu (1 - y)^2, which has the same bound.
    """
    first, middle, last = (n - k * alpha for k in (ks[0], ks[len(ks) // 2], ks[-1]))

    def log_peak(mu: arb, order: arb) -> arb:
        return t * mu - mu**alpha + (1 - order) * mu.log() - arb.pi().log()

    def decay(mu: arb) -> arb:
        return t * mu - alpha * (2 * alpha - 1).max(0) * mu**alpha - (0.5 - last).max(0)

    def log_line(y: arb) -> arb:
        bounds = (
            log_peak(each, order) - log_peak(mu, order) + (arb.pi() / decay(each)).log() / 2
            for each in (mu * (1 - y) ** 2, mu * (1 + y) ** 2)
            for order in (first, last)
        )
        return reduce(arb.max, bounds)

    # Near the saddle point, but far enough out that the decay is positive on lines close by.
    mu = _falling_root(lambda y: alpha * (alpha * y).exp() + middle + 3 - t * y.exp()).exp().mid()
    rate, peak = decay(mu), log_peak(mu, first)
    if _is_imprecise(peak):
        return [arb.nan()] * len(ks)
    # Off its own saddle point, an integral is smaller than its terms by about this.
    loss = (first - middle) * (first - middle) / (last + 1)
    tolerance = -rate.log() / 2 - _log_accuracy() - loss
    step, aliasing = _step(log_line, arb(0.75).min(4 * (_log_accuracy() / rate).sqrt()), tolerance)
    firsts, ratios = [], []
    for node in _nodes():
        u = node * step
        log = acb(1, u).log()
        ratios.append((2 * alpha * log).exp())
        value = t * mu * (acb(1, u) ** 2 - 1) - mu**alpha * (ratios[-1] - 1) + (1 - 2 * first) * log
        firsts.append(value.exp() * (2 if node else 1))
        rest = (-rate * u**2).exp() / (rate * u)  # twice the integral of the majorant from u on
        if rest < tolerance.exp():
            break
    error = arb(0, (rest + 2 * aliasing).abs_upper())
    return _scaled((step * total + error for total in power_sums(firsts, ratios, len(ks))), peak.exp(), mu**alpha)


def _scaled(values: Iterable[arb], first: arb, ratio: arb) -> list[arb]:
    return list(map(mul, values, accumulate(repeat(ratio), mul, initial=first)))


def _is_imprecise(log: arb) -> bool:
    """Whether rounding takes over half the bits. The result is then unbounded, so that the precision is raised."""
    return not log.rad() < arb(2) ** -(ctx.prec // 2)


def _log_accuracy() -> arb:
    """The logarithm of the relative accuracy to aim for. A quarter of the bits go to rounding."""
    return 3 * ctx.prec // 4 * arb.const_log2()


def _step(log_line: Callable[[arb], arb], widest: arb, tolerance: arb) -> tuple[arb, arb]:
    """The longest step found that keeps one side's error near exp(tolerance), and a bound on that error."""
    best, error, y = arb(0), arb.pos_inf(), widest.mid()
    for _ in _nodes():
        line = log_line(y)
        step = (2 * arb.pi() * y / (line - tolerance).max(1)).mid()
        if line.is_finite() and step > best:
            best, error = step, line.exp() / (2 * arb.pi() * y / step).expm1()
        elif best > 0:
            break
        elif y < arb(2) ** -ctx.prec:
            raise _too_much_work()
        y = (y * 0.625).mid()
    return best, error


def _log_concave_integral(log_f: Callable[[arb], arb], centre: arb, width: arb) -> arb:
    """The logarithm of a bound on the integral of a log-concave function, which lies under its extended chords."""
    for _ in range(ctx.prec):
        left, middle, right = (log_f(centre + i * width) for i in (-1, 0, 1))
        if left < middle and right < middle:
            inside = 2 * (middle - left.min(right)).exp()
            return middle + (width * (inside + 1 / (middle - left) + 1 / (middle - right))).log()
        centre, width = (centre + width / 2 if right > left else centre - width / 2).mid(), (width * 1.5).mid()
    return arb.pos_inf()


def _falling_root(function: Callable[[arb], arb]) -> arb:
    """About where a function turns from positive to negative."""
    low, high = arb(-1), arb(1)
    while function(low) < 0:
        low, high = 2 * low, low
    while function(high) > 0:
        low, high = high, 2 * high
    for _ in range(ctx.prec // 3):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return low.mid()


def _width(drop: Callable[[arb], arb]) -> arb:
    """A power of two at which the drop from the mode is about 1."""
    width = arb(1)
    while drop(width) > 2:
        width /= 2
    while drop(width) < 0.5:
        width *= 2
    return width


def _nodes() -> Iterator[int]:
    yield from range(_MOST_NODES)
    raise _too_much_work()


def _too_much_work() -> TooLarge:
    return TooLarge(f"certifying this weight would take over {_MOST_NODES:,} points of its integral")
