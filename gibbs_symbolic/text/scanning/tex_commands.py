"""What each LaTeX command means to the grammar, and which commands only affect the layout."""

import re

from .tokens import DERIVATIVE, SIGNS

COMMANDS = {
    **SIGNS,
    "^": ("SUP", "^"),
    "∫": ("INTEGRAL", "integral"),
    "∂": ("DIFFERENTIAL", "d"),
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
            "lim": ("BIG", "limit"),
            "int intop": ("INTEGRAL", "integral"),
            "partial dd": ("DIFFERENTIAL", "d"),
            "to rightarrow longrightarrow": ("RELATION", "->"),
            "sim": ("RELATION", "~"),
            "in": ("RELATION", "in"),
            "approx simeq approxeq cong propto asymp lesssim gtrsim": ("APPROX", "≈"),
            "forall": ("WORDS", "for all"),
            "mid": ("MID", "|"),
            "vert": ("BAR", "|"),
            "dots ldots cdots hdots dotsb dotsc dotsm dotso": ("DOTS", "..."),
            "langle": ("OPEN", "⟨"),
            "rangle": ("CLOSE", "⟩"),
            "Gamma varGamma": ("FUNCTION", "gamma"),
            "log ln": ("FUNCTION", "log"),
            "exp": ("FUNCTION", "exp"),
            "min": ("FUNCTION", "min"),
            "max": ("FUNCTION", "max"),
            "cdot times ast": ("TIMES", "*"),
            "div slash": ("SLASH", "/"),
            "coloneq coloneqq eqqcolon equiv triangleq": ("RELATION", "="),
            "le leq leqslant": ("RELATION", "<="),
            "ge geq geqslant": ("RELATION", ">="),
            "lt": ("RELATION", "<"),
            "gt": ("RELATION", ">"),
            "ne neq": ("RELATION", "!="),
            "uparrow nearrow": ("ARROW", "↑"),
            "downarrow searrow": ("ARROW", "↓"),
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
            "wedge": ("EXTREME", "min"),
            "vee": ("EXTREME", "max"),
            "land": ("AND", "and"),
            "lor": ("OR", "or"),
        }.items()
        for command in commands.split()
    },
}

MATRIX_BRACKETS = {"pmatrix": "()", "psmallmatrix": "()", "bmatrix": "[]", "Bmatrix": (r"\{", r"\}")}
GENFRAC = {"": "frac", "()": "choose", "[]": "brack", r"\{\}": "brace", r"\langle\rangle": "angle", "<>": "angle"}

_BRACED = r"\s*\{(?:[^{}]|\{[^{}]*\})*+\}"
_END = r"(?![A-Za-z])"
_DISPLAYS = r"(?:equation|displaymath|math|align|aligned|flalign|eqnarray|gather|gathered|multline|split|dmath)\*?"
_LAYOUT = [
    r"\s | ~ | \\[,;:!>\s] | %[^\n]*+\n",
    rf"\\(?:begin|end)\s*\{{{_DISPLAYS}\}}",
    r"\\(?:left|right|[bB]igg?[lr]?)\s*\.",
    rf"\\(?:left|right){_END}(?!\s*[<>]) | \\mathop\s*\{{\s*\}}",
    rf"\\(?:middle|mleft|mright|[bB]igg?[lrm]?|(?:no)?limits|(?:display|text|script|scriptscript)style){_END}",
    rf"\\(?:boxed|nonumber|notag|allowbreak|nobreak|displaybreak|hfill|(?:math)?strut|(?:neg)?(?:thin|med|thick|en)space){_END}",
    rf"\\(?:label|(?:text)?color|tag\*?|[hv]space\*?|mspace|[hv]?phantom){_BRACED}",
    rf"\\penalty{_END}(?:\s*-?[0-9]+)?",
    r"\\(?:[hm]skip|m?kern)\s*-?[0-9.]+\s*(?:pt|em|ex|mu|cm|mm|in)",
    r"\\l?eqno\s*\([\w.]+\)",
    r"(?<=[-+=&])\{\} | \{\}(?=\s*(?:[-+=&]|\\times|\\cdot))",
]
LAYOUT = re.compile(f"(?:{'|'.join(_LAYOUT)})*+", re.VERBOSE)

WIDE_SPACE = re.compile(r"\\h(?:space|skip|fill)|(?:\\[;: ]|~)\s*(?:\\[;: ]|~)")  # within the layout

# What has no reading here, or would be taken for something that it is not.
REFUSED = {
    rf"\\(?:ii+nt|nabla|d?dot|p?dv){_END}|∇": DERIVATIVE,
    r"\((?:\s*\\!)+\s*\{?\\[dt]?binom": r"this could be a multiset coefficient: write \binom{n+k-1}{k}, or drop the \!",
    rf"\\[dt]?binom{_BRACED}\s*\{{[^{{}}]*?\w(?<!\{{\d)\s*(?:\\[ ;,]|\\q?quad|~)++\s*\w": (
        "this could be a multinomial coefficient: put commas between its parts"
    ),
}
