"""The page of errata, from the records: ``python -m gibbs_symbolic.papers.errata > docs/errata.md``."""

from collections.abc import Iterator

from .appendix import Markdown, formula_latex
from .catalogue import PAPERS, named

_OPENING = """# Errata

The displays of the two papers that are false as printed, and how malformed ones were read. `gibbs verify ID` finds a
counterexample to each false one and proves its correction. The first paper's $k^{*}$ is written $j$, and $(x)_n$ is the
rising factorial.

`python -m gibbs_symbolic.papers.errata` prints this page from the records."""


def errata() -> str:
    return "\n\n".join([_OPENING, *(block for paper in PAPERS for block in _blocks(paper))]) + "\n"


def _blocks(paper: str) -> Iterator[str]:
    style, records = Markdown(), named(paper)
    yield style.heading(PAPERS[paper])
    for record in records:
        if record.correction:
            yield style.heading(record.id, 3)
            yield style.escaped(f"{record.title}. Printed:")
            yield style.formula(formula_latex(record, record.printed))
            yield style.escaped(f"{record.fault} Corrected:")
            yield style.formula(formula_latex(record, record.correction))
    yield style.heading(f"Readings in {paper}", 3)
    rows = (f"| `{record.id}` | {style.escaped(record.reading)} |" for record in records if record.reading)
    yield "\n".join(["| id | reading |", "| --- | --- |", *rows])


if __name__ == "__main__":
    print(errata(), end="")
