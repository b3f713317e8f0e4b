"""The page of errata, from the records: ``python -m gibbs_symbolic.papers.errata > docs/errata.md``."""

from collections.abc import Iterator

from ..text import markdown_text
from .catalogue import PAPERS, named
from .results import formula_latex

_OPENING = """# Errata

The displays of the two papers that are false as printed, and how malformed ones were read. `gibbs verify ID` finds a
counterexample to each false one and proves its correction. The first paper's $k^{*}$ is written $j$, and $(x)_n$ is the
rising factorial.

`python -m gibbs_symbolic.papers.errata` prints this page from the records."""


def errata() -> str:
    return "\n\n".join([_OPENING, *(block for paper in PAPERS for block in _blocks(paper))]) + "\n"


def _blocks(paper: str) -> Iterator[str]:
    records = named(paper)
    yield f"## {markdown_text(PAPERS[paper])}"
    for record in records:
        if record.correction:
            yield f"### {markdown_text(record.id)}"
            yield markdown_text(f"{record.title}. Printed:")
            yield f"$$\n{formula_latex(record, record.printed)}\n$$"
            yield markdown_text(f"{record.fault} Corrected:")
            yield f"$$\n{formula_latex(record, record.correction)}\n$$"
    yield f"### Readings in {markdown_text(paper)}"
    rows = (f"| `{record.id}` | {markdown_text(record.reading)} |" for record in records if record.reading)
    yield "\n".join(["| id | reading |", "| --- | --- |", *rows])


if __name__ == "__main__":
    print(errata(), end="")
