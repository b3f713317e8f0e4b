"""What each LaTeX command means to the grammar, and which commands only affect the layout."""

import re

from .tokens import SIGNS

COMMANDS = {
    **SIGNS,
    "^": ("SUP", "^"),
    "{": ("BEGIN", "{"),
    "}": ("END", "}"),
    **{
        f"\\{command}": token
        for commands, token in {
            "frac dfrac tfrac cfrac nicefrac sfrac": ("BINARY", "frac"),
            "binom dbinom tbinom": ("BINARY", "choose"),
            "over": ("INFIX", "frac"),
            "choose": ("INFIX", "choose"),
            "brack": ("INFIX", "brack"),
            "brace": ("INFIX", "brace"),
            "atop": ("INFIX", "atop"),
            "bmod": ("INFIX", "mod"),
            "sqrt": ("UNARY", "sqrt"),
            "overline bar": ("UNARY", "overline"),
            "underline": ("UNARY", "underline"),
            "sum": ("BIG", "sum"),
            "prod": ("BIG", "product"),
            "Gamma": ("FUNCTION", "gamma"),
            "log ln": ("FUNCTION", "log"),
            "exp": ("FUNCTION", "exp"),
            "min": ("FUNCTION", "min"),
            "max": ("FUNCTION", "max"),
            "cdot times ast": ("TIMES", "*"),
            "div slash": ("SLASH", "/"),
            "coloneqq": ("RELATION", "="),
            "le leq leqslant": ("RELATION", "<="),
            "ge geq geqslant": ("RELATION", ">="),
            "lt": ("RELATION", "<"),
            "gt": ("RELATION", ">"),
            "ne neq": ("RELATION", "!="),
            "uparrow": ("ARROW", "↑"),
            "downarrow": ("ARROW", "↓"),
            "infty": ("CONSTANT", "oo"),
            "ell": ("NAME", "ell"),
            "{ lbrace": ("OPEN", r"\{"),
            "} rbrace": ("CLOSE", r"\}"),
            "lbrack": ("OPEN", "["),
            "rbrack": ("CLOSE", "]"),
            "lvert": ("OPEN", "|"),
            "rvert": ("CLOSE", "|"),
            "lfloor": ("OPEN", "⌊"),
            "rfloor": ("CLOSE", "⌋"),
            "lceil": ("OPEN", "⌈"),
            "rceil": ("CLOSE", "⌉"),
            "wedge land": ("AND", "and"),
            "vee lor": ("OR", "or"),
        }.items()
        for command in commands.split()
    },
}

ELLIPSES = {r"\dots", r"\ldots", r"\cdots", r"\dotsb", r"\dotsc", "…"}
MATRIX_BRACKETS = {"pmatrix": "()", "psmallmatrix": "()", "bmatrix": "[]", "Bmatrix": (r"\{", r"\}")}
GENFRAC = {"": "frac", "()": "choose", "[]": "brack", r"\{\}": "brace"}

_BRACED = r"\s*\{(?:[^{}]|\{[^{}]*\})*+\}"
_END = r"(?![A-Za-z])"
_DISPLAYS = r"(?:equation|displaymath|math|align|aligned|flalign|eqnarray|gather|gathered|multline|split|dmath)\*?"
_LAYOUT = [
    r"\s | ~ | \\[,;:!>\s] | %[^\n]*+\n",
    rf"\\(?:begin|end)\s*\{{{_DISPLAYS}\}}",
    r"\\(?:left|right|[bB]igg?[lr]?)\s*\.",
    rf"\\(?:left|right|middle|mleft|mright|[bB]igg?[lrm]?|(?:no)?limits|(?:display|text|script)style){_END}",
    rf"\\(?:nonumber|notag|allowbreak|nobreak|displaybreak|hfill|(?:math)?strut|(?:neg)?(?:thin|med|thick|en)space){_END}",
    rf"\\(?:label|tag\*?|[hv]space\*?|mspace|[hv]?phantom){_BRACED}",
    rf"\\penalty{_END}(?:\s*-?[0-9]+)?",
    r"\\(?:[hm]skip|m?kern)\s*-?[0-9.]+\s*(?:pt|em|ex|mu|cm|mm|in)",
    r"\\l?eqno\s*\([\w.]+\)",
    r"(?<=[-+=&])\{\} | \{\}(?=\s*(?:[-+=&]|\\times|\\cdot))",
]
LAYOUT = re.compile(f"(?:{'|'.join(_LAYOUT)})*+", re.VERBOSE)
