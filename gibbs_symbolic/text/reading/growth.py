r"""Which variable tends to infinity in f \sim g, f \to c or O(h), where the text does not say."""

from collections.abc import Iterable

from ...errors import GibbsError

# Sizes of samples come before other counts. Any other letter, such as x, may as well tend to 0.
_LIKELY = ({"n", "m", "N"}, {"J", "M", "i", "j", "k", "l", "ell", "r"})


def growing_variable(names: Iterable[str]) -> str:
    present = set(names)
    found = next((letters & present for letters in _LIKELY if letters & present), set())
    if len(found) != 1:
        raise GibbsError("which variable tends to infinity? Add it, as in ', n -> oo' or ', n \\to \\infty'")
    return found.pop()
