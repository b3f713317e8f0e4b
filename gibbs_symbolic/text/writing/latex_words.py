"""Any text as LaTeX that shows it, with no package and in the default fonts."""

import re
import unicodedata

from ..names import GREEK
from .plain_printing import one_line

_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
_LETTERS = dict(
    zip("ßæÆœŒøØłŁı§¶…", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i", "S", "P", "dots"], strict=True)
)
_MATH = dict(
    zip(
        "≤≥≠≈∞→×·±∈∑∏∫∼",
        ["le", "ge", "ne", "approx", "infty", "to", "times", "cdot", "pm", "in", "Sigma", "Pi", "int", "sim"],
        strict=True,
    )
)
_SIGNS = {
    **{letter: f"$\\{name}$" for letter, name in (GREEK | _MATH).items()},
    **{letter: f"\\{name}{{}}" for letter, name in _LETTERS.items()},
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", '"': r"\texttt{\char34}"},
    **{"\u2013": "--", "\u2014": "---", "\u2212": "$-$", "\u2018": "`", "\u2019": "'", "\u201c": "``", "\u201d": "''"},
}
_SPELLED = {">=": r"\ge", "<=": r"\le", "!=": r"\ne", "->": r"\to", "*": r"\cdot", "oo": r"\infty"}
_SPELLED |= {name: f"\\{name}" for name in GREEK.values()} | {sign: sign for sign in "<>=+-"}
_LONGEST_WORD = 12  # characters that a line has room for, even in a heading and as codes


def _sign(sign: str) -> str:
    """A character that the fonts lack is shown by its code."""
    if sign in _SIGNS or sign.isascii():
        return _SIGNS.get(sign, sign)
    letter, *marks = list(unicodedata.normalize("NFD", sign))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return rf"\allowbreak[U+{ord(sign):04X}]".replace("[", "{}[")


def _word(word: str) -> str:
    runs = [word[i : i + _LONGEST_WORD] for i in range(0, len(word), _LONGEST_WORD)]
    joint = r"\allowbreak{}" if len(runs) > 2 else ""
    return joint.join("".join(map(_sign, run)) for run in runs)


def latex_words(text: str) -> str:
    """The text in one paragraph. A very long word may be broken."""
    if text.isspace():
        return " "
    words = one_line(unicodedata.normalize("NFC", text)).split(" ")
    return " " * text[:1].isspace() + " ".join(map(_word, words)) + " " * text[-1:].isspace()


def latex_spelled(text: str) -> str:
    """Words among which plain formulas stand, as in ``n integer; 0 < gamma``: its letters and signs are set as such."""

    def typeset(match: re.Match[str]) -> str:
        letter, _, index = match[0].partition("_")
        if letter.isascii() and letter.isdigit() and len(letter) <= _LONGEST_WORD:
            return f"${letter}$"
        is_article = letter == "a" and re.match(" (?!integer|real)[a-z]{2}", text[match.end() :])
        if is_article or not (letter in _SPELLED or (len(letter) == 1 and letter.isascii() and letter.isalpha())):
            return latex_words(match[0].replace("**", "^"))
        return "$" + _SPELLED.get(letter, letter) + f"_{{{index}}}" * bool(index) + "$"

    pieces = r"[A-Za-z]+(?:_[A-Za-z0-9]+|'[a-z]+|(?:-[A-Za-z]{2,})+)?|[<>!]=|->|\*\*|\d+|."
    return re.sub(r"(?<!\\)\$ ?\$", " ", re.sub(pieces, typeset, text, flags=re.DOTALL))


def ascii_formula(formula: str) -> str:
    """A formula whose names may hold any character, for a TeX that reads only ASCII."""
    return re.sub(r"[^\x00-\x7f]", lambda sign: rf"\text{{{_sign(sign[0])}}}", formula)
