"""Results and verdicts as an appendix, whose certificates go in a file of their own."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..proving import Verdict
from ..text.writing.prose import Line, Prose, heading
from .results import Result, proof_lines, result_lines

_CANCELLING = (
    "Terms are said to cancel if they do so as rational functions, once factorials, harmonic numbers and named"
    " sequences are brought to common arguments by their recurrences."
)


class Appendix:
    """The lines so far, and the certificates that they refer to by number if the `file` for those has a name."""

    def __init__(self, file: str | None) -> None:
        self.file = file
        self.lines: list[Line] = []
        self.certificates: list[dict[str, Any]] = []

    def _referring(self, proof: Iterable[Line], verdicts: Iterable[Verdict]) -> Iterator[Line]:
        yield from proof
        first = len(self.certificates) + 1
        self.certificates += [each for verdict in verdicts for each in verdict.certificates]
        if self.file and (last := len(self.certificates)) >= first:
            yield Line((f"(Certificate {last}.)" if first == last else f"(Certificates {first} to {last}.)",))

    def _proof(self, result: Result) -> Iterator[Line]:
        return self._referring(proof_lines(result), (step.verdict for step in result.steps))

    def add_results(self, results: Iterable[Result]) -> None:
        for result in results:
            self.lines += result_lines(result, self._proof)

    def add_verdicts(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            self.lines += self._referring([heading(verdict.status.capitalize(), 2), *verdict.proof.lines], [verdict])

    def prose(self) -> Prose:
        where = f"The certificates of the proofs are in the file {self.file}, in order. gibbs prove checks them."
        opening = [Line((where,))] if self.file and self.certificates else []
        return Prose((heading("Verified formulas", 1), Line((_CANCELLING,)), *opening, *self.lines))
