"""The report on a document: what is wrong, then what is open, then what to declare."""

from collections import Counter
from collections.abc import Iterator, Sequence

from .results import Result, formula_latex, point_text

_ORDER = ("refuted", "checked", "undecided", "unread", "proved", "definition", "skipped")
# For the words that mark a reason: a comment, and what it does.
_ADVICE = [
    (
        ["needs a model", "gibbs: model"],
        "model PitmanYor(sigma, theta)",
        "gives P, E, Var and the counts their meaning",
    ),
    (["define", "definition of"], "define LEFT := RIGHT", "gives your notation"),
    (["assume", "shown to be defined"], "assume CONDITIONS", "gives the next display's domain; 'always', that of all"),
    ([""], "skip", "leaves out the next display, if it is no claim"),
]


def report(results: Sequence[Result]) -> Iterator[str]:
    for result in sorted(results, key=lambda result: _ORDER.index(result.status)):
        yield f"{result.file}:{result.line}: {result.status}: {result.id}"
        yield from (f"    {line}" for line in _details(result))
    counts = Counter(result.status for result in results)
    yield "\n" + ", ".join(f"{counts[status]} {status}" for status in _ORDER if counts[status]) + "."
    if unsettled := [result for result in results if result.status in ("undecided", "unread")]:
        yield "\nTo have more checked, put these comments in the file, or use --model, --define and --assume:"
        for marks, comment, effect in _ADVICE:
            if ids := [result.id for result in unsettled if any(mark in result.reason for mark in marks)]:
                yield f"  % gibbs: {comment}\n      {effect} ({', '.join(ids[:5])}{', ...' * (len(ids) > 5)})"


def _details(result: Result) -> Iterator[str]:
    if result.reason:
        yield from point_text(result).split("\n")
    if support := [each for each in result.conditions if each.startswith(("on the support", "understood"))]:
        yield "; ".join(support)
    for suggestion in result.suggestions:
        yield f"fix, proved: {suggestion.change}"
        yield f"  {suggestion.source or formula_latex(result.record, suggestion.result.sides)}"
