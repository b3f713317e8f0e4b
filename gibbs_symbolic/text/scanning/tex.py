"""The tokens of LaTeX. Marks that only affect the layout are dropped here; anything unknown is `UNREAD`."""

import re
from collections.abc import Callable

from ..known_functions import FUNCTIONS
from ..names import GREEK, LETTERS, is_letter
from ..source import Misread, ParseError, UnknownNotation
from .tex_commands import COMMANDS, GENFRAC, LAYOUT, MATRIX_BRACKETS, REFUSED, WIDE_SPACE
from .tokens import (
    CAUSES,
    CLOSERS,
    DOTS,
    LINKING_WORDS,
    NUMBER,
    OPENERS,
    OPERAND_ENDS,
    Token,
    name_token,
    token_of,
    unread,
    with_bars_paired,
)

_LETTER = r"(?:[A-Za-z]|\\[A-Za-z]+)"
_ARGUMENT = rf"\s*(?:\{{\s*(?P<braced>{_LETTER})\s*\}}|(?P<bare>{_LETTER}))"
_STAR = r"(?:\*|\\(?:ast|star)(?![A-Za-z]))"
_MARK = re.compile(rf"\s*(?:\^\s*(?:{_STAR}|\{{\s*{_STAR}\s*\}}|\\prime|\{{(?:\s*\\prime)+\s*\}})|')")
_SPELLED = re.compile("|".join(name for name in [*FUNCTIONS, *LETTERS] if len(name) > 3), re.IGNORECASE)
_WORDS = re.compile("for|and|all|odd|even|sum|log|ln|exp|sin|cos|tan|min|max|mod|lim|det|Var|var|Cov|cov|Pr|Prob")
_LINKING = re.compile(rf"(?:[\s,;.~]|\\[ ,;]|\b(?:{LINKING_WORDS}|integers?|real)\b)*", re.IGNORECASE)
_GROWING = rf"\s*(?P<growing>{_LETTER})\s*\\(?:to|rightarrow)\s*\+?\s*\\infty\s*"
_LIMIT_SIGN = r"(?P<sign>\\(?:sim|to|(?:long)?rightarrow)(?![A-Za-z]))"
_SUMMARY = re.compile(
    r"""\\mathbb\s*\{?(?P<initial>[VC])\}?\s*(?:\\(?:mathrm|text)\s*\{(?:ar|ov)\}|ar|ov)
      | \\(?:math(?:bb|bbm|ds|rm|sf|bf)|operatorname\*?|text(?:rm|sf|bf|up|normal)?|mbox)
        \s*(?P<brace>\{\s*)?(?P<word>Prob|Pr?|E|[Vv]ar|V|[Cc]ov)(?(brace)\s*\})
      | \{\\(?:rm|bf|sf)\s+(?P<old>Prob|Pr?|E|[Vv]ar|[Cc]ov)\s*\}
      | (?:\\|(?=\w\w))(?P<bare>Prob|Pr?|E|[Vv]ar|[Cc]ov)(?![A-Za-z])""",
    re.VERBOSE,
)
_TEXT = r"text(?:rm|up|normal|it)?|mbox"
_OVER = r"\\(?:stackrel|overset|underset)\s*\{(?P<label>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+)\}\s*"
_RANDOM = "a random variable's law, or its limit, is no claim that can be checked"
# Over a sign, these change what it claims: in law, almost surely, it must be that, or on a condition.
_QUALIFIER = re.compile(
    r"(?<![\w\\(.:{])(?:[dDLPp]|law|dist\w*|i\.?i\.?d|ind|a\.?s)(?![\w):])|[!=<>]|\\(?:[lg]eq?|to|in)\b"
)
_LAW = re.compile(r"[A-Z][A-Za-z-]+|bernoulli|binomial")
_LONGEST_PRODUCT = 4  # of bare letters, as in abcd: a longer run is taken for a word that lacks its backslash


def scan(text: str, condition: bool, has_model: bool) -> list[Token]:
    return with_bars_paired(_Scanner(text, condition).scan([(_SUMMARY, _Scanner.summary)] * has_model + _RULES))


class _Scanner:
    def __init__(self, text: str, condition: bool) -> None:
        self.text = text
        self.condition = condition
        self.start = self.end = 0
        self.tokens: list[Token] = []
        self.opened: list[str] = []  # the brackets and environments around this place
        self.gap = ""  # "line" or "wide", if such a space stands before the next token
        self.last_gap: tuple[int, str] | None = None  # between two factors: the place of the second, and the kind
        self.has_relation = False  # in this clause, outside all brackets
        self.in_text = False  # between the dollar signs of \text{for $n > 0$}
        self.in_display: bool | None = None  # None until the first $ or \[

    def scan(self, rules: "list[_Rule]") -> list[Token]:
        while (layout := self.take(LAYOUT)) and self.end < len(self.text):
            if WIDE_SPACE.search(layout[0]):
                self.wide_space(layout)
            rest = [(_REST_OF_TEXT, _Scanner.words_around_math)] if self.in_text else []
            action, match = next((action, match) for pattern, action in rest + rules if (match := self.take(pattern)))
            try:
                action(self, match)
            except Misread as fault:
                self.add(unread(fault, self.text, *match.span()))
                self.end = match.end()
        while self.tokens and self.tokens[-1].type in ("COMMA", "STOP"):
            self.tokens.pop()
        return self.tokens[1:] if self.tokens and self.tokens[0][:2] == ("RELATION", "=") else self.tokens

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.end):
            self.start, self.end = match.span()
        return match

    def emit(self, kind: str, value: str) -> None:
        self.add(token_of(kind, value, self.start, self.end))

    def add(self, token: Token) -> None:
        if self.in_display is False:
            raise Misread("this is outside the marks of the display", token.start)
        gap, self.gap = self.gap, ""
        if gap == "line" and token.type in ("SIGN", "TIMES", "RELATION") and self.last()[:2] == token[:2]:
            return  # an operator that is repeated at the start of the next line
        if not self.opened:
            self.find_break(token, gap)
        if token.type in OPENERS:
            self.opened.append(token.value)
        elif token.type in CLOSERS and self.opened:
            self.opened.pop()
        self.tokens.append(token)

    def find_break(self, token: Token, gap: str) -> None:
        """Between two relations, a wide space parts two clauses. So does a new line, if an & aligns it."""
        if token.type in ("RELATION", "APPROX"):
            if self.last_gap and self.has_relation and gap != "line":
                place, kind = self.last_gap
                is_plain = kind == "wide" or gap or "{gather" in self.text
                start = self.tokens[place].start
                self.tokens.insert(place, Token("BREAK" if is_plain else "UNREAD", "", start, start, CAUSES["BREAK"]))
            self.last_gap, self.has_relation = None, True
        elif token.type in ("COMMA", "WORDS") or (gap and self.last().type == "COMMA"):
            lists_letters = token.type == "COMMA" and self.last_gap == (len(self.tokens) - 1, "wide")
            if not lists_letters:  # as in \quad n, k > 0
                self.last_gap, self.has_relation = None, False
        elif gap and token.value not in ("*", "/", "+") and self.last().type in (*OPERAND_ENDS, "BAR", "DOTS"):
            self.last_gap = len(self.tokens), gap

    def last(self) -> Token:
        return self.tokens[-1] if self.tokens else Token("", "", 0, 0)

    def inside(self, *brackets: str) -> bool:
        return bool(self.opened) and self.opened[-1] in brackets

    def display(self, match: re.Match[str]) -> None:
        opens = match[0] in (r"\[", r"\(") or (match[0][0] == "$" and not self.in_display)
        if self.in_display is None and (self.tokens or not opens):
            raise Misread("this mark of a display has text before it", self.start)
        self.in_display, self.gap = opens, "line"

    def equation_number(self, match: re.Match[str]) -> None:
        if self.in_display is not False and self.last().type not in ("STOP", "COMMA"):
            if self.gap or (self.text[self.start - 1].isspace() and self.last().type in OPERAND_ENDS):
                raise Misread("this could be an equation's number or a factor: remove it, or use \\cdot", self.start)
            self.end = self.start + 1
            self.emit("OPEN", "(")

    def equation_label(self, match: re.Match[str]) -> None:
        if self.gap and self.last().type in OPERAND_ENDS:
            raise Misread("this could be an equation's label or a factor: remove it, or use \\cdot", self.start)
        self.end = self.start + 1
        self.emit("OPEN", "(")

    def not_equal(self, match: re.Match[str]) -> None:
        """As in plain text, k != 0 is an inequality. In an equation, k!=1 has a factorial."""
        if self.condition or self.text[: self.start].endswith(" "):
            self.emit("RELATION", "!=")
        else:
            self.end = self.start + 1
            self.emit("BANG", "!")

    def line_break(self, match: re.Match[str]) -> None:
        if self.inside("cases"):
            self.emit("ROW", "")
        elif self.inside("column", "substack"):
            self.emit("INFIX", "atop")
        else:
            self.gap = "line"

    def wide_space(self, match: re.Match[str]) -> None:
        self.gap = self.gap or "wide"

    def column(self, match: re.Match[str]) -> None:
        if self.inside("column"):
            raise Misread("a matrix must have one column, as in a binomial coefficient", self.start)
        if self.inside("cases"):
            self.emit("COLUMN", "")
        else:
            self.wide_space(match)

    def environment(self, match: re.Match[str]) -> None:
        begins, name = match["edge"] == "begin", match["name"]
        if name in ("cases", "dcases", "cases*", "dcases*") or (
            name == "array" and not begins and self.inside("cases")
        ):
            self.emit("CASES" if begins else "ENDCASES", "cases")
        elif name not in (*MATRIX_BRACKETS, "matrix", "smallmatrix", "array", "subarray"):
            raise Misread(f"the environment {name} is not known", self.start)
        elif begins:
            if name in MATRIX_BRACKETS:
                self.emit("OPEN", MATRIX_BRACKETS[name][0])
            if len(match["columns"] or "") <= 1:  # a wider array only aligns the lines of a display
                self.opened.append("column")
        elif self.inside("column"):
            self.opened.pop()
            if name in MATRIX_BRACKETS:
                self.emit("CLOSE", MATRIX_BRACKETS[name][1])

    def genfrac(self, match: re.Match[str]) -> None:
        brackets = match["left"].strip() + match["right"].strip()
        has_rule = not match["rule"].strip().startswith("0")
        if brackets not in GENFRAC or (has_rule and brackets):
            raise Misread("this \\genfrac is not a fraction, a binomial coefficient or a Stirling number", self.start)
        self.emit("BINARY", GENFRAC[brackets] if has_rule or brackets else "atop")

    def number(self, match: re.Match[str]) -> None:
        if self.last().type == "BINARY" and match[0][:2].isdigit():  # \frac12
            self.end = self.start + 1
        self.emit("NUMBER", self.text[self.start : self.end])

    def name(self, name: str) -> None:
        start = self.start
        is_subscript = self.last().type == "SUB"  # then see late_mark
        while not is_subscript and (mark := self.take(_MARK)):
            name += _spelled(mark[0])
        self.start = start
        has_script = self.text.startswith("_", self.end)  # as in \pi_j, which is not the constant
        self.emit("NAME" if has_script else name_token(name, start, self.end).type, name)

    def letters(self, match: re.Match[str]) -> None:
        run = match[0][:20]
        called = run.lower() in FUNCTIONS and self.text[self.end :].lstrip().startswith("(")
        if called or len(run) > _LONGEST_PRODUCT or _SPELLED.search(run) or _WORDS.fullmatch(run):
            raise Misread(
                f"in LaTeX {run} is a product of letters: use a command such as \\gamma or \\binom, "
                f"\\mathit{{{run}}} for a name, or plain text throughout",
                self.start,
            )
        self.end = self.start + 1
        self.name(run[0])

    def accent(self, match: re.Match[str]) -> None:
        self.name(f"{_letter(match)}_{match['accent']}")

    def coefficient(self, match: re.Match[str]) -> None:
        if self.text[self.end :].lstrip().startswith(("_", "^")):
            self.emit("NAME", "C")
        else:
            self.emit("FUNCTION", "factorial_coefficient")

    def font(self, match: re.Match[str]) -> None:
        font, word = match["font"] or "mathrm", (match["word"] or match["old"]).strip().replace("\\_", "_")
        if self.last()[:2] == ("RELATION", "~") and _LAW.fullmatch(word):
            raise Misread(_RANDOM, self.start)
        if self.inside("cases") and (word := word.rstrip(".,; ")) in _CASE_WORDS:
            if _CASE_WORDS[word]:
                self.emit(_CASE_WORDS[word], word)
        elif font == "mathit" and re.fullmatch(r"[A-Za-z]\w*", word):
            self.emit("CONSTANT" if word == "EulerGamma" else "NAME", word)
        elif word in ("Bernoulli", "Binomial", "Exp"):  # These are laws.
            raise Misread(f"{word} is not a known function", self.start, UnknownNotation)
        elif name := {**FUNCTIONS, "zeta": "zeta"}.get(word.lower(), "beta" if word == "B" else ""):
            self.emit("FUNCTION", name)
        elif font == "operatorname" and re.fullmatch(r"[A-Za-z]\w*", word):
            self.emit("FUNCTION", f"?{word}")
        elif word == "e":
            self.emit("CONSTANT", "e")
        elif (
            re.fullmatch("[A-Za-z]+", word)
            and not _LINKING.fullmatch(word)
            and word not in ("even", "odd", "new", "mod")
        ):
            is_name = len(word) == 1 or self.text.startswith(("(", r"\left", r"\big", "_"), self.end)
            raise Misread(CAUSES["WORDS"], self.start, UnknownNotation if is_name else ParseError)
        else:
            self.words(word)

    def words(self, words: str) -> None:
        if parity := re.fullmatch(r"\s*(?:is )?(even|odd)[\s.,]*", words):
            self.emit("RELATION", "in")
            self.emit("SET", parity[1])
            return
        if not _LINKING.fullmatch(words):
            raise Misread(CAUSES["WORDS"], self.start)
        if found := re.findall(r"[a-z]+", words.lower()):
            self.emit("WORDS", " ".join(found))
        elif mark := words.strip(" ~\\"):
            self.emit("COMMA", mark[0])

    def words_around_math(self, match: re.Match[str]) -> None:
        self.in_text = match[0].endswith("$")
        if not (self.inside("cases") and (word := match["words"].strip(" .,")) in ("", *_CASE_WORDS)):
            self.words(match["words"])
        elif _CASE_WORDS.get(word):
            self.emit(_CASE_WORDS[word], word)

    def labelled_sign(self, match: re.Match[str]) -> None:
        """A label over a sign mostly says why it holds."""
        label = re.sub(r"\\(?:text|math)[a-z]*\s*\{|\\rm\b", " ", match["label"])
        kind, sign = COMMANDS[match["braced"] or match["bare"]]
        if kind == "RELATION" and (sign in ("~", "->") or _QUALIFIER.search(label)):
            raise Misread(
                "with this label the sign claims something else, such as a law, which cannot be checked", self.start
            )
        self.emit(kind, sign)

    def array_of_cases(self, match: re.Match[str]) -> None:
        self.emit("CASES", "cases")

    def substack(self, match: re.Match[str]) -> None:
        self.emit("BEGIN", "{")
        self.opened[-1] = "substack"

    def limit_sign(self, match: re.Match[str]) -> None:
        self.emit("RELATION", "~" if match.groupdict().get("sign") == r"\sim" else "->")
        if match["growing"]:
            self.emit("GROWING", match["growing"].lstrip("\\"))

    def summary(self, match: re.Match[str]) -> None:
        word = match["word"] or match["old"] or match["bare"] or {"V": "Var", "C": "Cov"}[match["initial"]]
        self.emit("SUMMARY", "Var" if word == "V" else word)

    def lettering(self, match: re.Match[str]) -> None:
        """A letter in another font is one token, which only a definition can give a meaning."""
        letter = match["braced"] or match["bare"]
        if match["font"] == "mathbb" and letter in ("N", "Z", "R"):
            self.emit("SET", letter)
        elif match["font"] in ("mathcal", "mathscr") and letter == "O":
            self.emit("NAME", "O")
        else:
            cause = f"{match[0]} is not part of the LaTeX that is read here; define it if it is yours"
            raise Misread(cause, self.start, UnknownNotation)

    def stop(self, match: re.Match[str]) -> None:
        if self.in_display is not False and not self.inside("cases"):
            self.emit("STOP" if self.opened else "COMMA", ".")

    def command(self, match: re.Match[str]) -> None:
        token = match[0]
        if token in (r"\wedge", r"\vee") and self.inside("cases"):  # between conditions
            token = r"\land" if token == r"\wedge" else r"\lor"
        if token in COMMANDS:
            kind, value = COMMANDS[token]
            if not (kind == "COMMA" and self.in_display is False):
                self.emit(kind, value)
        elif token[1:] in LETTERS or token in GREEK:
            self.name(GREEK.get(token, token[1:]))
        else:
            raise Misread(f"{token} is not part of the LaTeX that is read here", self.start)

    def late_mark(self, match: re.Match[str]) -> None:
        """The star or prime of n_j^* belongs to the n."""
        kinds = [token.type for token in self.tokens[-5:]]
        back = 5 if kinds[-4:-2] == ["SUB", "BEGIN"] and kinds[-1] == "END" else 3
        if kinds[-back:][:2] != ["NAME", "SUB"] or len(kinds) < back:
            raise Misread("a star or prime must follow its letter: write (x)_{k^{*}}, not (x)_{k}^{*}", self.start)
        letter = self.tokens[-back]
        self.tokens[-back] = letter._replace(value=letter.value + _spelled(match[0]))

    def word_subscript(self, match: re.Match[str]) -> None:
        """A word in a subscript is part of the name."""
        kinds = [token.type for token in self.tokens[-2:]]
        if kinds[-1:] != ["NAME"] or kinds[0] in ("SUB", "SUP"):
            raise Misread("a word as a subscript must follow its letter", self.start)
        word = match["word"] or match["old"] or match["limit"]
        self.tokens[-1] = self.last()._replace(value=f"{self.last().value}_{word}", end=self.end)


def _emitting(kind: str, value: str) -> Callable[[_Scanner, re.Match[str]], None]:
    return lambda scanner, _: scanner.emit(kind, value)


def _refusing(cause: str) -> Callable[[_Scanner, re.Match[str]], None]:
    def refuse(_: _Scanner, match: re.Match[str]) -> None:
        raise Misread(cause, match.start())

    return refuse


def _spelled(mark: str) -> str:
    return "_prime" * (mark.count("'") + mark.count("prime")) or "_star"


def _letter(match: re.Match[str]) -> str:
    name = (match["braced"] or match["bare"]).lstrip("\\")
    if not is_letter(name):
        raise Misread("a letter was expected here", match.start())
    return name


_CASE_WORDS = {"if": "", "for": "", "when": "", "and": "AND", "or": "OR", "otherwise": "OTHERWISE", "else": "OTHERWISE"}
_Rule = tuple[re.Pattern[str], Callable[[_Scanner, re.Match[str]], None]]
_REST_OF_TEXT = re.compile(r"\$(?P<words>[^{}$]*)[$}]")
_RULES: list[_Rule] = [
    (re.compile(pattern, re.DOTALL), action)
    for pattern, action in [
        *((pattern, _refusing(cause)) for pattern, cause in REFUSED.items()),
        (r"\$\$?|\\[\[\]()]", _Scanner.display),
        (r"\([0-9]+(?:\.[0-9]+)?[a-z]?\)(?=\s*(?:\Z|\$|\\\]|\\end))", _Scanner.equation_number),
        (r"\((?:[ivx]+|[A-Za-z][0-9]*)\)(?=[\s.,]*(?:\Z|\$|\\\]|\\end))", _Scanner.equation_label),
        (r"!=(?!=)", _Scanner.not_equal),
        (r"\\\\\*?(?:\[-?[0-9.]+[a-z]{2}\])?|\\cr(?![A-Za-z])", _Scanner.line_break),
        (r"\\q?quad(?![A-Za-z])", _Scanner.wide_space),
        (r"&", _Scanner.column),
        (r"\\(?P<edge>begin|end)\s*\{(?P<name>\w+\*?)\}(?:(?<=array\})\{(?P<columns>[lcr]+)\})?", _Scanner.environment),
        (
            r"\\genfrac\{?(?P<left>\\\{|\\langle|[(\[<]?)\}?\s*\{?(?P<right>\\\}|\\rangle|[)\]>]?)\}?"
            r"\{(?P<rule>[^{}]*)\}\{[0-3]?\}",
            _Scanner.genfrac,
        ),
        (r"\\left\s*<", _emitting("OPEN", "⟨")),
        (r"\\right\s*>", _emitting("CLOSE", "⟩")),
        (r"\\substack\s*\{", _Scanner.substack),
        (rf"{DOTS}|\\cdot\s*\\cdot\s*\\cdot(?![A-Za-z])", _emitting("DOTS", "...")),
        (r"\\(?:mathrm|text(?:rm)?|operatorname)\s*(?:\{\s*d\s*\}|d)|\{\\rm\s+d\}", _emitting("DIFFERENTIAL", "d")),
        (
            r"(?:\{\s*\}_|(?<=\{\})_|(?<![\w})])_|(?P<brace>\{)_)\{?(?P<p>\d)\}?(?(brace)\})(?:\s|\\!)*"
            r"(?:F|\\(?:mathrm|operatorname|text)\{F\})_(?P<open>\{)?(?P<q>\d)(?(open)\})",
            lambda scanner, match: scanner.emit("HYPER", f"{match['p']} {match['q']}"),
        ),
        (rf"\\xrightarrow\s*(?:\[\s*\])?\{{(?:{_GROWING})?\}}", _Scanner.limit_sign),
        (rf"\\xrightarrow\s*\[{_GROWING}\]\{{\s*\}}", _Scanner.limit_sign),
        (rf"\\(?:underset|overset|stackrel)\s*\{{{_GROWING}\}}\s*\{{{_LIMIT_SIGN}\}}", _Scanner.limit_sign),
        (rf"{_LIMIT_SIGN}(?:\\limits)?_\{{{_GROWING}\}}", _Scanner.limit_sign),
        (rf"\\(?:{_TEXT})\s*\{{(?P<words>[^{{}}$]*)\$", _Scanner.words_around_math),
        (r"\\sqrt(?=\s*\[)", _emitting("BINARY", "root")),
        (r"\\Sigma(?=(?:\^\w)?_\{[^{}]*=)|\\mathop\s*\{\\sum\s*\}", _emitting("BIG", "sum")),
        (r"\\Pi(?=(?:\^\w)?_\{[^{}]*=)|\\mathop\s*\{\\prod\s*\}", _emitting("BIG", "product")),
        (
            _OVER
            + r"(?:\{\s*(?P<braced>[=<>]|\\(?:[lg]eq?|approx|simeq|sim|to|(?:long)?rightarrow))\s*\}|(?P<bare>=))",
            _Scanner.labelled_sign,
        ),
        (r"\\mathrel\s*\{(?::=\}|\\mathop\s*:\}=)|\\vcentcolon\s*=|:(?:\s|\\!|&)+=", _emitting("RELATION", "=")),
        (r"\\\{\s*\\begin\{array\}\{[lcr]{2}\}(?=[^&]*&)(?=.*?\\end\{array\}\s*\\right\s*\.)", _Scanner.array_of_cases),
        (r"(?:\\math(?:bb|bf|ds|bbm)\s*(?:\{[1I]\}|1)|1(?=_))_?", _emitting("FUNCTION", "indicator")),
        (
            r"_(?P<brace>\{)?\\(?:mathrm|text(?:rm|up)?)\{(?P<word>[A-Za-z]{2,})\}(?(brace)\})"
            r"|_\{\\rm\s+(?P<old>[A-Za-z]{2,})\}|_\{\\(?P<limit>min|max)\}",
            _Scanner.word_subscript,
        ),
        (NUMBER, _Scanner.number),
        (_MARK.pattern, _Scanner.late_mark),
        (r"[A-Za-z]+", _Scanner.letters),
        (rf"\\(?:wide)?(?P<accent>hat|tilde)\b{_ARGUMENT}", _Scanner.accent),
        (r"\\math(?:cal|scr)\s*(?:\{C\}|C)|\{\\cal\s+C\}", _Scanner.coefficient),
        (
            rf"\\(?P<font>math(?:it|rm)|operatorname|{_TEXT})\s*\{{(?P<word>[^{{}}]+)\}}|\{{\\rm\s(?P<old>[^{{}}]+)\}}",
            _Scanner.font,
        ),
        (r"\\mathrm\s+e", _emitting("CONSTANT", "e")),
        (rf"\\(?P<font>math(?:bb|cal|scr|frak|bf|sf|rm)|boldsymbol|bm|vec)(?![A-Za-z]){_ARGUMENT}", _Scanner.lettering),
        (r"\.", _Scanner.stop),
        (r"\\[A-Za-z]+|\\.|\*\*|[<>=:]=|=:|->|.", _Scanner.command),
    ]
]
