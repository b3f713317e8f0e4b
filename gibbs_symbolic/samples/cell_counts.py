"""One cell of a file as a count, or the reason that it is not one."""

import re
from decimal import Decimal

from ..errors import GibbsError

NO_LABEL = re.compile(r"|NA|N/A|n/a|NaN|nan|NULL|\?|#[A-Z¡¿][A-Z_/0]+[!?]?")  # with a spreadsheet's errors
_NO_NUMBER = {"na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "–", "—", "."}
_MOST_DIGITS = 18  # no sample is that large, so a longer number is a barcode or a slip
_DECIMAL = re.compile(r"[-+−]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,'’\s])[0-9]{3}(?:\1[0-9]{3})*")
_POOLED = re.compile(r"[<>≤≥]=?\s*\d+|\d+\s*(?:\+|(?:or|and) (?:more|over|above))|\d+\s*(?:-|–|to)\s*\d+", re.I)


def fault(line: int, cause: str) -> GibbsError:
    return GibbsError(f"line {line}: {cause}")


def is_number(text: str) -> bool:
    return text.isdigit() or bool(_DECIMAL.fullmatch(text) or _GROUPED.fullmatch(text))


def is_missing(text: str) -> bool:
    return bool(NO_LABEL.fullmatch(text)) or text.lower() in _NO_NUMBER


def stands_for_number(text: str) -> bool:
    """Whether a cell is a number, or what people write in place of one."""
    return is_number(text) or bool(text and is_missing(text)) or bool(_POOLED.fullmatch(text))


def count(line: int, text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS:
        return int(text)
    if is_missing(text):
        raise fault(line, f"a value is missing ({text!r}): write 0 if the species was not seen")
    if _POOLED.fullmatch(text):
        raise fault(line, f"{text!r} pools several counts, and the exact ones are needed")
    if not is_number(text):
        raise fault(line, f"{text[:40]!r} is not a count")
    grouped = _GROUPED.fullmatch(text)
    if grouped and grouped[1] in ".," and text.count(grouped[1]) == 1:
        raise fault(line, f"{text!r} could be thousands or a decimal: write counts without separators")
    value = Decimal(text.replace(grouped[1], "") if grouped else text.replace(",", ".").replace("−", "-"))
    if value < 0:
        raise fault(line, f"the count {text} is negative")
    if value >= 10**_MOST_DIGITS:
        raise fault(line, f"{text[:40]} is too large for a count")
    if value != int(value):
        hint = ": these look like proportions, and counts are needed" if value < 1 else ""
        raise fault(line, f"{text[:40]} is not a whole number{hint}")
    return int(value)
