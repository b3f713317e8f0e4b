"""Names for new indices and symbols."""

from collections.abc import Container, Iterable, Iterator
from itertools import chain, count


def unused_names(taken: Container[str], stem: str, preferred: Iterable[str] = (), start: int = 0) -> Iterator[str]:
    """The preferred names and then the stem with a number, less those that are taken.

    >>> names = unused_names({"i", "i0"}, "i", "ij")
    >>> next(names), next(names)
    ('j', 'i1')
    """
    return (name for name in chain(preferred, (f"{stem}{number}" for number in count(start))) if name not in taken)
