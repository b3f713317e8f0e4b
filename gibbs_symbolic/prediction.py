"""What a sample says about m more individuals, under one model: the report that ``gibbs predict`` prints."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from sympy import Expr

from .arithmetic import exact, whole
from .errors import GibbsError, OutOfScope, TooLarge
from .models import Law, Posterior
from .samples import Sample

T = TypeVar("T")


@dataclass(frozen=True)
class Summary:
    """A law in brief. A figure is None if it could not be certified, and the prediction's notes say why."""

    mean: Expr | None
    standard_deviation: Expr | None
    interval: tuple[int, int] | None


@dataclass(frozen=True)
class Row:
    """After m more individuals: the new species, the chance that the next is new, and the old ones seen again."""

    m: int
    new_species: Summary
    discovery: Expr | None
    reobserved: Expr | None


@dataclass(frozen=True)
class Prediction:
    """``total_species`` is None where there are infinitely many, and ``log_likelihood`` without the block sizes."""

    posterior: Posterior
    level: Expr
    digits: int
    log_likelihood: Expr | None
    rows: tuple[Row, ...]
    total_species: Summary | None
    notes: tuple[str, ...]


def predict(posterior: Posterior, sizes: Iterable[Any], level: Any = "0.95", digits: int = 10) -> Prediction:
    """The prediction for each m in ``sizes``, with equal-tailed intervals and so many certified digits.

    >>> import gibbs_symbolic as gs
    >>> tomato = gs.PitmanYor("0.612", 741).given(n=2586, k=1825)
    >>> predict(tomato, [2586], digits=8).rows[0].new_species
    Summary(mean=1280.6765, standard_deviation=30.056282, interval=(1222, 1340))
    """
    level, sizes = exact(level, "level"), [whole(m, "m") for m in sizes]
    if not (level.is_Rational and 0 < level < 1):
        raise GibbsError(f"level must lie strictly between 0 and 1, such as 0.95, not {level}")
    report = _Report(posterior, level, digits)
    rows = tuple(map(report.row, sizes))
    total, likelihood = report.total_species(), report.log_likelihood()
    return Prediction(posterior, level, digits, likelihood, rows, total, tuple(report.notes))


class _Report:
    """Gathers the figures, and a note for each one that is refused."""

    def __init__(self, posterior: Posterior, level: Expr, digits: int) -> None:
        self._posterior, self._level, self._digits = posterior, level, digits
        self.notes: list[str] = []

    def row(self, m: int) -> Row:
        posterior, digits = self._posterior, self._digits
        return Row(
            m,
            self._summary(posterior.new_species(m), f"of the new species at m = {m}"),
            self._try(lambda: posterior.discovery(m, digits), f"discovery probability at m = {m}"),
            self._try(lambda: posterior.reobserved(m).mean(digits), f"mean of the old species seen again at m = {m}"),
        )

    def total_species(self) -> Summary | None:
        if self._posterior.model.alpha >= 0:
            return None
        law = self._try(self._posterior.total_species, "total number of species")
        return None if law is None else self._summary(law, "of the total number of species")

    def log_likelihood(self) -> Expr | None:
        histogram, model = self._posterior.histogram, self._posterior.model
        if histogram is None:
            return None
        return self._try(lambda: model.log_likelihood(Sample(histogram), self._digits), "log-likelihood")

    def _summary(self, law: Law, of_what: str) -> Summary:
        return Summary(
            self._try(lambda: law.mean(self._digits), f"mean {of_what}"),
            self._try(lambda: law.std(self._digits), f"standard deviation {of_what}"),
            self._try(lambda: law.interval(self._level), f"interval {of_what}"),
        )

    def _try(self, compute: Callable[[], T], what: str) -> T | None:
        try:
            return compute()
        except (TooLarge, OutOfScope) as refusal:
            self.notes.append(f"no {what}: {refusal}")
            return None
