"""Plots of a law and of the discovery curve. They need matplotlib, which is an extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from io import BytesIO
from os import PathLike
from pathlib import Path
from shutil import which
from textwrap import fill
from typing import Any

import sympy

from ..arithmetic import exact, whole
from ..errors import GibbsError, OutOfScope, TooLarge

_DIGITS = 6
_MOST_BARS = 60  # more would run together
_LAW_POINTS = 200
_CURVE_POINTS = 24  # each costs one interval
_COLOUR = "#1f5f99"
Place = str | PathLike[str] | None


def require_plots(path: Place = None) -> None:
    """Refuse before the work, not after it, a plot that cannot be drawn or saved under that name."""
    if find_spec("matplotlib") is None:
        raise GibbsError("plots need matplotlib: pip install 'gibbs_symbolic[plot]'")
    from matplotlib import rcParams
    from matplotlib.backend_bases import FigureCanvasBase

    if path and Path(path).suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise GibbsError(f"the name {path} must end in the kind of picture, such as .png, .pdf or .svg")
    if path and Path(path).suffix.lower() == ".pgf" and not which(rcParams["pgf.texsystem"]):
        raise GibbsError(f"a .pgf picture needs the program {rcParams['pgf.texsystem']}, which is not installed")


def plot_law(law: Any, low: Any = None, high: Any = None, ax: Any = None, path: Place = None) -> Any:
    """Draw the probabilities from ``low`` to ``high``, or else where nearly all of the law lies."""
    require_plots(path)
    first, last = _bulk(law) if low is None or high is None else (low, high)
    first, last = whole(first if low is None else low, "low"), whole(last if high is None else high, "high")
    if not (isinstance(first, int) and isinstance(last, int) and first <= last):
        raise GibbsError(f"a plot needs whole numbers with low <= high, not {first} and {last}")
    if last - first <= _LAW_POINTS:
        chances = law.table(_DIGITS, low=first, high=last)
    else:
        chances = {x: law.pmf(x, _DIGITS) for x in _spread(first, last, _LAW_POINTS, 2 if first == law.low else 1)}
    values, heights = list(map(float, chances)), list(map(float, chances.values()))
    across = "value (the upper tail goes on)" if law.high is sympy.oo else "value"
    title = f"Law of {law.name}".replace(" under ", "\nunder ", 1)
    with _axes(ax, path, title, across, "probability") as axes:
        if last - first <= _MOST_BARS:
            axes.bar(values, heights, color=_COLOUR)
        else:
            axes.plot(values, heights, color=_COLOUR)
            axes.fill_between(values, heights, color=_COLOUR, alpha=0.2, linewidth=0)
    return axes


def plot_discovery(posterior: Any, m: Any, level: Any = "0.95", ax: Any = None, path: Place = None) -> Any:
    """Draw the expected number of new species among up to m more individuals, with its interval."""
    require_plots(path)
    m = whole(m, "m", least=1)
    if not isinstance(m, int):
        raise GibbsError(f"a plot needs a whole number for m, not {m}")
    sizes = _spread(0, m, _CURVE_POINTS, 2)
    laws = [posterior.new_species(size) for size in sizes]
    means, intervals = [float(law.mean(_DIGITS)) for law in laws], [_interval(law, level) for law in laws]
    gap = (float("nan"), float("nan"))
    lower, upper = zip(*(map(float, interval or gap) for interval in intervals), strict=True)
    band = f"{float(100 * exact(level, 'level')):g}% interval" + ("" if all(intervals) else ", where certified")
    title = f"Expected new species after {posterior.n} individuals of {posterior.k} species"
    places = list(map(float, sizes))
    with _axes(ax, path, title, "further individuals, m", "new species") as axes:
        (line,) = axes.plot(places, means, color=None if ax else _COLOUR, label=f"{posterior.model.label}, {band}")
        axes.fill_between(places, lower, upper, color=line.get_color(), alpha=0.2, linewidth=0)
        axes.margins(x=0)
        axes.legend(frameon=False, loc="upper left")
    return axes


def _interval(law: Any, level: Any) -> tuple[int, int] | None:
    try:
        return law.interval(level)
    except (OutOfScope, TooLarge):
        return None


def _bulk(law: Any) -> tuple[Any, Any]:
    if law.low is sympy.oo:
        raise GibbsError(f"{law.name} is infinite with probability 1, so there is nothing to plot")
    if isinstance(law.high, int) and law.high <= _MOST_BARS // 2:
        return law.low, law.high
    first, last = law.interval("0.999")
    if law.high is sympy.oo:  # a heavy tail would squeeze the rest into the margin
        last = min(last, max(3 * law.quantile("0.75") - 2 * first, first + _MOST_BARS // 2))
    return first, last


def _spread(first: int, last: int, points: int, power: int) -> list[int]:
    """Whole numbers from first to last; with power 2, closer at the start, where these curves bend."""
    return sorted({first + (last - first) * i**power // points**power for i in range(points + 1)})


@contextmanager
def _axes(ax: Any, path: Place, title: str, across: str, up: str) -> Iterator[Any]:
    """Axes to draw on. With a path they are then saved, and no window or display is involved."""
    from matplotlib import figure, pyplot, ticker

    if ax is None:
        ax = (figure.Figure if path else pyplot.figure)(figsize=(7, 4.2), layout="constrained").subplots()
    yield ax
    ax.set_title("\n".join(fill(line, 80) for line in title.splitlines()), fontsize="medium", parse_math=False)
    ax.autoscale(axis="y")  # an earlier plot on these axes has fixed its limits
    ax.set(xlabel=across, ylabel=up, ylim=(0, None))
    ax.spines[["top", "right"]].set_visible(False)
    ax.xaxis.set_major_locator(ticker.MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    if path:
        _save(ax.figure, Path(path))


def _save(figure: Any, path: Path) -> None:
    picture = BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150)
    with path.open("xb") as file:
        file.write(picture.getvalue())
