"""A record for each display of a document."""

from dataclasses import replace
from pathlib import Path

from ..errors import GibbsError
from ..text.displays import Display, read_display
from .documents import Passage, read_passages
from .records import Declarations, Record


def document_records(path: Path, declared: Declarations) -> list[Record]:
    """A display with ``:=`` defines its notation for the later ones."""
    records, define, from_comments = [], list(declared.define), 0
    for passage in read_passages(path, declared.model):
        steering = passage.steering
        define += steering.define[from_comments:]
        from_comments = len(steering.define)
        if steering.skip:
            records.append(Record(passage.id, "", (), expected="skipped", passage=passage))
            continue
        steering = steering._replace(define=tuple(define), assume=(*declared.assume, *steering.assume))
        passage = passage._replace(steering=steering)
        try:
            display = as_display(passage, passage.text)
        except GibbsError as error:
            records.append(Record(passage.id, "", (), passage=passage, unread=str(error)))
            continue
        define += display.definitions
        expected = "definition" if display.definitions else "proved"
        record = Record(passage.id, "", display.sides, display.chains[0].conditions, expected=expected, passage=passage)
        records.append(replace(record, display=display, model=steering.model or None))
    if not records:
        raise GibbsError(f"{path} has no displayed formulas")
    return records


def as_display(passage: Passage, text: str) -> Display:
    """What a text claims, in the place of the passage."""
    if passage.fault:
        raise GibbsError(passage.fault)
    model, define, always, assume, _ = passage.steering
    # The dollar signs make it LaTeX even if it has no backslash.
    display = read_display(
        text if "\\" in text or "{" in text else f"${text}$", [*always, *assume], define, bool(model)
    )
    if not all(chain.signs for chain in display.chains):
        raise GibbsError("it is not an equation or an inequality")
    return display
