"""A record for each display of a document."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..errors import GibbsError
from ..text.chains import names_within
from ..text.displays import Display, read_display
from ..text.reading.formulas import definitions_of
from ..text.source import UnknownNotation
from .documents import Passage, read_passages
from .records import Declarations, Record

# So many links each have the whole timeout. More share that time, but none gets less than the least share.
FULL_TIME_LINKS, LEAST_SHARE = 10, 1 / 5


def document_records(path: Path, declared: Declarations) -> list[Record]:
    """A display with ``:=`` defines its notation for the later ones."""
    found, define, from_comments = [], list(declared.define), 0
    definitions_of(define, bool(declared.model))  # A fault here would be that of every display.
    for passage in read_passages(path, declared.model):
        steering = passage.steering
        try:
            parameters_of(steering.model)
            definitions_of(steering.define[from_comments:], bool(steering.model))
        except GibbsError as error:
            raise GibbsError(f"{passage.place}: in a comment before this line, {error}") from None
        define += steering.define[from_comments:]
        from_comments = len(steering.define)
        steering = steering._replace(define=tuple(define), assume=(*declared.assume, *steering.assume))
        passage = passage._replace(steering=steering, has_file_model=steering.model == declared.model)
        found.append((record := _record(passage), record.passage or passage))
        define += _usable(record.display.definitions, bool(steering.model)) if record.display else ()
    if not found:
        raise GibbsError(f"{path} has no displayed formulas")
    links = sum(not names_within(link.statement) for each, _ in found if each.display for link in each.display.links)
    share = max(FULL_TIME_LINKS / max(links, FULL_TIME_LINKS), LEAST_SHARE)
    return [replace(record, passage=passage._replace(share=share)) for record, passage in found]


def _record(passage: Passage) -> Record:
    if passage.steering.skip:
        return Record(passage.id, "", (), expected="skipped", passage=passage)
    try:
        display = as_display(passage, passage.text)
    except GibbsError as error:
        passage = passage._replace(lacks_notation=isinstance(error, UnknownNotation))
        return Record(passage.id, "", (), passage=passage, unread=str(error))
    expected = "definition" if display.definitions else "proved"
    record = Record(passage.id, "", display.sides, display.chains[0].conditions, expected=expected, passage=passage)
    return replace(record, display=display, model=passage.steering.model or None)


def _usable(definitions: Iterable[str], has_model: bool) -> list[str]:
    """A display's definition that cannot be used, such as xy := x + y, must not spoil all that follow."""
    kept = []
    for each in definitions:
        with suppress(GibbsError):
            definitions_of(each, has_model)
            kept.append(each)
    return kept


@lru_cache(maxsize=100)
def parameters_of(model: str) -> frozenset[str]:
    """The letters in a model's text. The models are slow to load, so that waits until there is one."""
    if not model:
        return frozenset()
    from ..quantities.model_text import read_model
    from ..quantities.setting import Setting

    return frozenset(symbol.name for symbol in Setting.of(read_model(model)).symbols)


def as_display(passage: Passage, text: str, conditions: Iterable[str] = (), falling: bool = False) -> Display:
    """What a text claims, in the place of the passage."""
    if passage.fault:
        raise GibbsError(passage.fault)
    model, define, always, assume, _ = passage.steering
    text = text if "\\" in text else f"${text}$"  # The dollar signs make it LaTeX.
    given = [*always, *assume, *conditions]
    display = read_display(text, given, define, bool(model), falling, parameters=parameters_of(model), in_document=True)
    if not all(chain.signs for chain in display.chains):
        raise GibbsError("it is not an equation or an inequality")
    return display
