"""Records from a TOML file: a user's own, or one of the two papers."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import GibbsError, TooLarge
from ..text.displays import Display, read_display
from ..text.parsing import declared
from ..text.source import ParseError
from ..text.writing.plain_printing import one_line
from .records import Declarations, Record

MAX_BYTES = 2_000_000  # thousands of records, far more than any paper has
MAX_ID_PARTS = 10  # as in [A.3.1]
KEYS = (
    "id",
    "statement",
    "domain",
    "integers",
    "reals",
    "falling",
    "title",
    "note",
    "expect",
    "correction",
    "model",
    "define",
    "also",
    "fault",
    "follows_from",
)
_NEVER_IDS = KEYS[: KEYS.index("model")]  # An inner table with one of these names is a misused key, not a record.
SHARED = ("model", "define", "integers")  # These may also stand at the top, for all the records.
STATUSES = ("proved", "refuted", "checked", "undecided", "unread", "definition")
PROSE = ("title", "note", "fault")  # These may have lines, and are never read as formulas.
QUOTES = "write LaTeX between single quotes, since TOML reads a backslash between double ones as an escape"
# Between double quotes, the start of \nu, \rho or \theta is an escape. A pair of backslashes is matched to skip it.
_ESCAPE = re.compile(r"(\\\\)|\\[nrt](?=[A-Za-z])")
# A clause of a domain such as "n, k integer", which is how verdicts state theirs.
_KIND = re.compile(r"(?:^|(?<=[,;])) ?((?:[\w\\]{1,30}, ?){0,30}[\w\\]{1,30}) (integer|real)s? ?(?:[,;]|$)")


def read_records(path: Path, given: Declarations) -> list[Record]:
    return [read() for read in record_readers(path, given).values()]


def record_readers(path: Path, given: Declarations) -> dict[str, Callable[[], Record]]:
    """What reads each record, by id. The file has an array of tables such as ``[[record]]``, or tables named by ids."""

    def read(name: str, table: dict[str, Any], marked: dict[str, Any]) -> Record:
        with _errors_of(f"{path}: record {name}"):
            record = _record(name, table, marked, given.assume)
            if unknown := [each for each in record.follows_from if places.get(each, len(names)) >= places[name]]:
                raise GibbsError(f"it follows from {unknown[0]}, which is not the id of an earlier record")
            return record

    with _errors_of(str(path)):
        text = _content(path)
        tables = list(_with_shared(_loaded(text), given))
        # With each such escape written as \b, a text holds a backspace only if it stood between double quotes.
        marked = _with_shared(_loaded(_ESCAPE.sub(lambda match: match[1] or r"\b", text)), given)
        names = [_id(table, place) for place, table in enumerate(tables, 1)]
        if not names:
            raise GibbsError("it has no records; each starts with [[record]], and has an id and a statement")
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            raise GibbsError(f"{count} records have the id {name}")
    places = {name: place for place, name in enumerate(names)}
    return {each[0]: partial(read, *each) for each in zip(names, tables, marked, strict=True)}


@contextmanager
def _errors_of(subject: str) -> Iterator[None]:
    try:
        yield
    except GibbsError as error:
        raise GibbsError(f"{subject}: {error}") from None


def _content(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise TooLarge(f"it is longer than the limit of {MAX_BYTES:,} bytes")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise GibbsError("it is not UTF-8 text") from None


def _loaded(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise GibbsError("it is nested too deep") from None
    except ValueError as error:
        hint = f"; {QUOTES}" if re.search("escape|hex", str(error).lower()) else ""
        raise GibbsError(f"it is not valid TOML: {error}{hint}") from None


def _with_shared(document: dict[str, Any], given: Declarations) -> Iterator[Any]:
    """The records' tables. A record's own key replaces that at the top, but its definitions follow those there."""
    shared = {key: document.pop(key) for key in SHARED if key in document and not _is_record(document[key])}
    shared = {"model": given.model} | shared | {"define": [*given.define, *_listed(shared, "define")]}
    for table in _tables(document):
        if isinstance(table, dict):
            table = shared | table | {"define": [*_listed(shared, "define"), *_listed(table, "define")]}
        yield table


def _is_record(value: Any) -> bool:
    """Whether this is a record, or an array of them, that happens to have the name of a key."""
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(each, dict) for each in value))


def _listed(table: dict[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := table.get(key, []), list) else [value]


def _tables(document: dict[str, Any]) -> Iterator[Any]:
    keys = [key for key, value in document.items() if key in _NEVER_IDS or (key in KEYS and not _is_record(value))]
    if stray := [key for key in keys if key not in ("title", "note")]:
        raise GibbsError(f"{stray[0]} stands outside any record; each record starts with [[record]]")
    # The word in [records.a] only gathers the records, unless it tells [lemma.1] from [theorem.1].
    groups = [name for name, value in document.items() if _is_group(value) and re.fullmatch("[A-Za-z][a-z_-]+", name)]
    for name, value in document.items():
        if isinstance(value, list):
            yield from value
        elif isinstance(value, dict):
            yield from _named_tables(value, () if groups == [name] else (name,))


def _is_group(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(isinstance(each, dict) for each in value.values())


def _named_tables(table: dict[str, Any], path: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    """TOML reads [3.1] as the table 1 inside the table 3. Its id is the whole of 3.1."""
    if len(path) > MAX_ID_PARTS:
        raise GibbsError("it is nested too deep")
    inner = {key: value for key, value in table.items() if isinstance(value, dict) and (key not in _NEVER_IDS)}
    if len(inner) < len(table) or not table:
        yield {"id": ".".join(path)} | {key: value for key, value in table.items() if key not in inner}
    for key, value in inner.items():
        yield from _named_tables(value, (*path, key))


def _id(table: Any, place: int) -> str:
    name = table.get("id") if isinstance(table, dict) else None
    if type(name) not in (str, int) or not str(name).strip() or not str(name).isprintable():
        raise GibbsError(f"record {place} must be a table with an id, which is one line of text")
    return str(name)


def _record(name: str, table: dict[str, Any], marked: dict[str, Any], assume: tuple[str, ...]) -> Record:
    if unknown := [key for key in table if key not in KEYS]:
        raise GibbsError(f"{unknown[0]!r} is not among the keys {', '.join(KEYS)}")
    for key in marked:
        texts = _listed(table if key in PROSE else marked, key)
        if any(isinstance(text, str) and re.search(r"[\b\f]|\t(heta|au|imes)|\rho", text) for text in texts):
            raise GibbsError(f"{key} holds a control character; {QUOTES}")
    model = _text(table, "model").strip() or None
    title, note, fault = (one_line(_text(table, key)) for key in PROSE)
    try:
        display = _display(table, "statement", model, assume)
        correction = _display(table, "correction", model, assume) if "correction" in table else None
        also = [_display(table | {"also": text}, "also", model, assume) for text in _listed(table, "also")]
    except (ParseError, TooLarge) as error:
        expected = "unread" if table.get("expect") == "unread" else "proved"
        return Record(name, title, (), expected=expected, unread=str(error))
    expected = table.get("expect", "refuted" if correction else "proved")
    if expected not in STATUSES:
        raise GibbsError(f"expect must be one of {', '.join(STATUSES)}, not {expected!r}")
    record = Record(
        name,
        title,
        display.sides,
        domain := display.chains[0].conditions,
        follows_from=tuple(map(str, _listed(table, "follows_from"))),
        reading=note,
        expected=expected,
        fault=fault,
        correction=correction.sides if correction else (),
        also=tuple(link for each in also for link in each.links),
    )
    is_plain = all(_is_plain(each, domain) for each in (display, correction) if each) and model is None
    return record if is_plain else replace(record, display=display, corrected=correction, model=model)


def _is_plain(display: Display, domain: tuple[Any, ...]) -> bool:
    """Whether it says only that its sides are equal on this domain."""
    first, *others = display.chains
    return set(first.signs) == {"="} and first.conditions == domain and not others and not display.unchecked


def _display(table: dict[str, Any], key: str, model: str | None, assume: tuple[str, ...]) -> Display:
    text, falling = _text(table, key), table.get("falling", False)
    if not text.strip():
        raise GibbsError(f"its {key} is missing")
    if not isinstance(falling, bool):
        raise GibbsError(f"falling must be true or false, not {falling!r}")
    integers, reals, domain = (_text(table, name, listed=True) for name in ("integers", "reals", "domain"))
    domain = " ".join(domain.split())
    kinds = {"integer": [integers], "real": [reals]}
    for names, kind in _KIND.findall(domain):
        kinds[kind].append(names.replace("\\", ""))
    domain = _KIND.sub("", domain).strip(" ,;")
    if re.search(r"\b(integer|real)s?\b", domain):
        raise GibbsError("give the kind of a symbol in a clause of its own, as in 'n, k integer; 0 <= k <= n'")
    display = read_display(text, [domain, *assume], table["define"], model is not None, falling, declared(**kinds))
    if not all(chain.signs for chain in display.chains):
        raise GibbsError(f"its {key} must be an equation or an inequality, with a formula on each side")
    return display


def _text(table: dict[str, Any], key: str, listed: bool = False) -> str:
    value = table.get(key, "")
    parts = value if listed and isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise GibbsError(f"{key} must be text{', or a list of texts' * listed}, not {value!r}")
    return ("; " if key == "domain" else ", ").join(parts)
