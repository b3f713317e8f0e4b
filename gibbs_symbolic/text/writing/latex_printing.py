"""LaTeX in the notation of the field, which `parse` reads back."""

import re
from collections.abc import Iterable
from typing import Any

import sympy
from sympy import Expr, S
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from ...arithmetic import exact, fraction_text
from ...errors import GibbsError
from ...notation import STAND_INS, falling, rising
from ...notation.partition_sums import PartitionSum
from ..algebra import is_polynomial, negate
from ..names import LETTERS, could_name_family, could_name_function, could_name_operator, is_letter
from .line_breaking import NARROWEST, rows_of, stacked
from .other_notations import in_factorial_coefficients, in_polygammas
from .tidying import tidied

_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{"\\": r"\backslash{}", "^": r"\wedge{}", "~": r"\sim{}", "<": "{<}", ">": "{>}", " ": r"\ "},
}
# The name of a quantity is set as a formula only if it is no more than letters and brackets, with scripts.
_SIGN = rf"(?:[A-Za-z0-9()\[\],=+|-]|\\(?:{'|'.join(sorted(LETTERS))})(?![A-Za-z]))"
_SCRIPT = rf"(?:{_SIGN}|\{{(?:{_SIGN}| ){{1,12}}\}})"
_PLAIN_NAME = re.compile(rf"(?:{_SIGN} ?(?:_{_SCRIPT} ?)?(?:\^{_SCRIPT} ?)?){{1,20}}")
_TAKEN = {"pi", "Gamma"}  # read back as a constant and as a function


def latex(expr: Any, tidy: bool = True, psi: bool = False, script_c: bool = False, width: int | None = None) -> str:
    r"""LaTeX for a number, an expression or an equation, with every digit.

    Unless ``tidy`` is false, ratios of gamma functions are written as rising factorials and binomial coefficients.
    ``psi`` writes harmonic numbers by the digamma function, and ``script_c`` Stirling numbers by the generalized
    factorial coefficients. With a ``width``, a formula that is more characters wide is broken into aligned rows.

    >>> x, n = sympy.symbols("x n")
    >>> print(latex(sympy.gamma(x + n) / sympy.gamma(x) / sympy.factorial(n)))
    \frac{\left(x\right)_{n}}{n!}
    """
    expr = expr if isinstance(expr, sympy.Basic) else exact(expr, "expr")
    expr = in_polygammas(expr) if psi else expr
    expr = in_factorial_coefficients(expr) if script_c else expr
    text = str(_Printer(tidy, psi, {symbol.name for symbol in expr.atoms(sympy.Symbol)}).doprint(expr))
    if width is None:
        return text
    if type(width) is not int or width < NARROWEST:
        raise GibbsError(f"width must be a whole number of characters, at least {NARROWEST}, not {width!r}")
    return stacked(rows_of(text, width))


def _name(name: str) -> str:
    """A symbol's name. One that is not a decorated letter is escaped, so that it stays text."""
    if name in ("e", "H"):  # so that it is not taken for Euler's number, or makes H_n ambiguous
        return rf"\mathit{{{name}}}"
    match = re.fullmatch(r"([A-Za-z]+)(_hat|_tilde)?((?:_star|_prime)*)(?:_([A-Za-z]+|0|[1-9][0-9]*))?", name)
    if match and is_letter(match[1]) and match[1] not in _TAKEN:
        letter, accent, marks, below = match.groups()
        if below is None or (letter != "H" and below not in _TAKEN):
            text = f"\\{accent[1:]}{{{_letter(letter)}}}" if accent else _letter(letter)
            text += marks.replace("_star", "^{*}").replace("_prime", "'")
            return f"{text}_{{{_subscript(below)}}}" if below else text
    return rf"\mathit{{{_escaped(name)}}}"


def _letter(name: str) -> str:
    return name if len(name) == 1 else f"\\{name}"


def _subscript(name: str) -> str:
    return name if name.isdigit() else _letter(name) if is_letter(name) else rf"\mathrm{{{name}}}"


def _escaped(name: str) -> str:
    return "".join(_ESCAPES.get(sign, sign if sign.isprintable() else "?") for sign in name)


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"


def _is_negative(term: Expr) -> bool:
    coefficient = sympy.Mul.make_args(term)[0]
    return bool(coefficient.is_Number and coefficient.is_extended_negative)


def _is_big(expr: Expr) -> bool:
    """Whether it starts with a sign that reaches to the end of its term."""
    return isinstance(expr, sympy.Sum | sympy.Product | sympy.Integral | sympy.Limit | sympy.Derivative | PartitionSum)


def _indices(big: Any) -> set[Expr]:
    return {big.args[1]} if isinstance(big, sympy.Limit) else {limit[0] for limit in getattr(big, "limits", ())}


def _looks_like_function(factor: Expr) -> bool:
    base = factor.base if factor.is_Pow else factor
    name = base.name if isinstance(base, sympy.Symbol | AppliedUndef) else "x"
    return could_name_family(name.split("_")[0]) or (factor.is_Symbol and could_name_function(name))


def _looks_like_operator(factor: Expr) -> bool:
    base = factor.base if factor.is_Pow else factor
    return base.is_Symbol and could_name_operator(*base.name.partition("_")[::2])


def _rank(factor: Expr) -> int:
    """The order of factors: numbers, letters, brackets, powers, binomials, other functions, and sums last."""
    base = factor.base if factor.is_Pow and factor.exp.is_Integer else factor
    kinds = (
        base.is_Number,
        base.is_Atom,
        base.is_Add,
        base.is_Pow,
        isinstance(base, sympy.binomial),
        not _is_big(base),
    )
    return next((rank for rank, holds in enumerate(kinds) if holds), len(kinds))


class _Printer(LatexPrinter):
    def __init__(self, tidy: bool, psi: bool, names: set[str]) -> None:
        super().__init__({"order": "none"})
        self.tidy, self.psi, self.names = tidy, psi, names
        self.bound: list[Any] = []  # the indices of the sums around this place, and the names of their parts

    def _print(self, expr: Any, **options: Any) -> str:
        """A long rational would print itself briefly, and a sum over partitions would not show its entries as such."""
        if expr is S.EulerGamma:  # The usual letter is taken by Gnedin's parameter.
            return r"\mathit{EulerGamma}"
        if isinstance(expr, PartitionSum):
            return rf"\sum_{{{expr.written_range(self)}}} {self._term(expr.function, [expr.name])}"
        return self._print_Rational(expr) if isinstance(expr, sympy.Rational) else str(super()._print(expr, **options))

    def _print_Symbol(self, symbol: sympy.Symbol, style: str = "") -> str:
        return _name(symbol.name)

    _print_Dummy = _print_Symbol

    def _print_Rational(self, number: sympy.Rational) -> str:
        above, _, below = fraction_text(number).lstrip("-").partition("/")
        return "-" * (number.p < 0) + (rf"\frac{{{above}}}{{{below}}}" if below else above)

    def _print_Exp1(self, expr: Expr) -> str:
        return r"\mathrm{e}"

    def _print_Add(self, expr: Expr, order: None = None) -> str:
        terms = expr.as_ordered_terms() if is_polynomial(expr) else sorted(expr.args, key=lambda term: term.is_Number)
        if all(term.as_coeff_Mul()[1].is_Atom for term in terms):  # n + m - k - 1, as a linear form is usually written
            terms.sort(key=lambda term: (term.is_Number, _is_negative(term)))
        first = next((term for term in terms if not _is_negative(term)), terms[0])
        terms.remove(first)
        parts, free = [], expr.free_symbols
        for term in [first, *terms]:
            size = negate(term) if _is_negative(term) else term
            indices = {index for big in sympy.Mul.make_args(size) if _is_big(big) for index in _indices(big)}
            text = self._print(size)
            parts += [
                "-" if _is_negative(term) else "+",
                _bracketed(text) if size.is_Add or indices & free else text,
            ]
        return " ".join(parts[1:]) if parts[0] == "+" else "-" + " ".join(parts[1:])

    def _print_Mul(self, expr: Expr) -> str:
        above, below, sign = [], [], ""
        for factor in sympy.Mul.make_args(expr):
            if factor.is_Rational:
                sign = "-" if (factor.p < 0) != bool(sign) else ""
                above += [sympy.Integer(abs(factor.p))] * (abs(factor.p) != 1)
                below += [sympy.Integer(factor.q)] * (factor.q != 1)
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False))
            else:
                above.append(factor)
        if self.tidy:
            above, below = tidied(above, below)
        if not below:
            return sign + self._factors(above, alone=False)
        bigs = [factor for factor in above if _is_big(factor)]
        top = self._factors([factor for factor in above if not _is_big(factor)], alone=True)
        fraction = rf"{sign}\frac{{{top}}}{{{self._factors(below, alone=True)}}}"
        return f"{fraction} {self._factors(bigs, alone=False)}" if bigs else fraction

    def _factors(self, factors: list[Expr], alone: bool) -> str:
        """Factors side by side. One that is alone above or below a line needs no brackets."""
        if len(factors) == 1 and alone:
            return str(self._print(factors[0]))
        text, before = "", S.One
        for position, factor in enumerate(sorted(factors, key=_rank), 1):
            part = self._print(factor)
            if factor.is_Add or factor.is_Mul or _is_negative(factor) or (_is_big(factor) and position < len(factors)):
                part = _bracketed(part)
            # A dot keeps 2 3^n from looking like one number, and f (x+1) from looking like a call.
            looks_called = _looks_like_function(before) and part.startswith(r"\left(")
            looks_called |= _looks_like_operator(before)
            gap = r" \cdot " if part[0].isdigit() or part.startswith(r"\frac") or looks_called else " "
            text += gap + part if text else part
            before = factor
        return text or "1"

    def _print_Pow(self, expr: sympy.Pow) -> str:
        base, exponent = expr.args
        if exponent.is_Rational and exponent < 0:
            return self._print_Mul(expr)
        if exponent == S.Half:
            return rf"\sqrt{{{self._print(base)}}}"
        return f"{self._base(base)}^{{{self._print(exponent)}}}"

    def _base(self, expr: Expr) -> str:
        text = self._print(expr)
        if (expr.is_Symbol or self._is_entry(expr)) and not text.startswith(
            ("C_", "S_")
        ):  # C_n^k would look like a binomial coefficient
            return f"{{{text}}}" if "^" in text else str(text)
        return str(text) if expr == S.Pi or (expr.is_Integer and expr >= 0) else _bracketed(text)

    def _print_factorial(self, expr: Expr) -> str:
        argument = expr.args[0]
        return f"{self._print(argument) if argument.is_Symbol else self._base(argument)}!"

    def _print_binomial(self, expr: Expr) -> str:
        return r"\binom{{{}}}{{{}}}".format(*map(self._print, expr.args))

    def _print_RisingFactorial(self, expr: Expr) -> str:
        return str(self._print(rising(*expr.args, evaluate=False)))

    def _print_FallingFactorial(self, expr: Expr) -> str:
        return str(self._print(falling(*expr.args, evaluate=False)))

    def _print_bell(self, expr: Expr, **options: Any) -> str:
        """SymPy's own letters for the sequences that it has mean other things in this field."""
        return str(STAND_INS[expr.func].row.latex(lambda n: self._listed(expr), expr.args))

    _print_fibonacci = _print_subfactorial = _print_bell

    def _print_catalan(self, expr: Expr) -> str:
        return self._called(r"\operatorname{catalan}", *expr.args)

    def _called(self, name: str, *arguments: Expr) -> str:
        return name + _bracketed(",".join(map(self._print, arguments)))

    def _print_zeta(self, expr: Expr) -> str:
        return self._called(r"\operatorname{zeta}" if "zeta" in self.names else r"\zeta", *expr.args)

    def _print_FactorialCoefficient(self, expr: Expr) -> str:
        n, k, *parameters = map(self._print, expr.args[: 3 if expr.args[3] == 0 else 4])
        return rf"\mathcal{{C}}{_bracketed(f'{n},{k};' + ','.join(parameters))}"

    def _print_polygamma(self, expr: Expr) -> str:
        if self.psi and expr.args[0] in (0, 1) and "psi" not in self.names:
            return self._called(r"\psi" + "'" * int(expr.args[0]), expr.args[1])
        return self._called(rf"\psi^{{({self._print(expr.args[0])})}}", expr.args[1])

    def _print_uppergamma(self, expr: Expr) -> str:
        return self._called(r"\Gamma", *expr.args)

    def _print_lowergamma(self, expr: Expr) -> str:
        return self._called(r"\gamma", *expr.args)

    def _print_hyper(self, expr: Any) -> str:
        lists = [",".join(map(self._print, parameters)) or "-" for parameters in expr.args[:2]]
        arguments = _bracketed(";".join([*lists, self._print(expr.argument)]))
        return f"{{}}_{{{len(expr.ap)}}}F_{{{len(expr.bq)}}}{arguments}"

    def _print_harmonic(self, expr: Expr) -> str:
        n, *order = map(self._print, expr.args)
        return f"H_{{{n}}}" + "".join(f"^{{({text})}}" for text in order)

    def _print_KroneckerDelta(self, expr: Expr) -> str:
        return rf"\delta_{{{self._listed(expr)}}}"

    def _print_exp(self, expr: Expr) -> str:
        return rf"\exp{_bracketed(self._listed(expr))}"

    _print_ExpBase = _print_exp

    def _print_Mod(self, expr: Expr) -> str:
        return _bracketed(r" \bmod ".join(map(self._base, expr.args)))

    def _print_Function(self, expr: Expr) -> str:
        name = expr.func.__name__
        if getattr(expr, "is_shorthand", False):  # a function that a proof defines
            return f"{{{_name(name)}({self._listed(expr)})}}"
        if not isinstance(expr, AppliedUndef) and "_" not in name:  # SymPy would take an underscore for a subscript
            return str(super()._print_Function(expr))
        if not expr.args and _PLAIN_NAME.fullmatch(name):
            return f"{{{name}}}"
        if is_letter(name) and (len(expr.args) > 1 or self._is_entry(expr)):
            return f"{_name(name)}_{{{self._listed(expr)}}}"
        return rf"\operatorname{{{_escaped(name)}}}" + (_bracketed(self._listed(expr)) if expr.args else "")

    def _is_entry(self, expr: Expr) -> bool:
        """Whether a subscript shows this value of a function to be one: n_{i} under a sum over i, but not n_{1}."""
        if not isinstance(expr, AppliedUndef) or len(expr.args) != 1 or not is_letter(expr.name) or expr.name in "He":
            return False
        is_plain = all(term.as_coeff_Mul()[1].is_Atom for term in sympy.Add.make_args(expr.args[0]))
        return is_plain and (expr.name in self.bound or not expr.free_symbols.isdisjoint(self.bound))

    def _listed(self, expr: Expr) -> str:
        return ",".join(map(self._print, expr.args))

    def _print_Sum(self, expr: Any) -> str:
        command = r"\sum" if isinstance(expr, sympy.Sum) else r"\prod"
        signs = ["{}_{{{}={}}}^{{{}}}".format(command, *map(self._print, limit)) for limit in reversed(expr.limits)]
        return " ".join([*signs, self._term(expr.function, expr.variables, is_product=command == r"\prod")])

    _print_Product = _print_Sum

    def _term(self, term: Expr, bound: Iterable[Any], is_product: bool = False) -> str:
        """What follows the sign of a sum, a product, an integral or a limit."""
        outer, self.bound = self.bound, [*self.bound, *bound]
        text, self.bound = str(self._print(term)), outer
        several = term.is_Mul and (is_product or any(map(_is_big, term.args)))
        return _bracketed(text) if term.is_Add or several or _is_negative(term) else text

    def _print_Integral(self, expr: Any) -> str:
        if any(len(limit) != 3 for limit in expr.limits):
            return str(super()._print_Integral(expr))
        signs = [r"\int_{{{1}}}^{{{2}}}".format(*map(self._print, limit)) for limit in reversed(expr.limits)]
        differentials = [rf"\, \mathrm{{d}}{self._print(x)}" for x in expr.variables]
        return " ".join([*signs, self._term(expr.function, expr.variables), *differentials])

    def _print_Limit(self, expr: Any) -> str:
        term, x, point, side = expr.args
        arrow = r"\to" if point.is_infinite else {"+": r"\downarrow", "-": r"\uparrow"}.get(side.name, r"\to")
        return rf"\lim_{{{self._print(x)} {arrow} {self._print(point)}}} {self._term(term, [x])}"

    def _print_Derivative(self, expr: Any) -> str:
        text = self._print(expr.expr)
        for x, order in expr.variable_count:
            power = "" if order == 1 else f"^{{{self._print(order)}}}"
            text = rf"\frac{{\mathrm{{d}}{power}}}{{\mathrm{{d}}{self._print(x)}{power}}} {_bracketed(text)}"
        return str(text)

    def _print_Piecewise(self, expr: sympy.Piecewise) -> str:
        rows = [
            f"{self._print(value)} & " + (r"\text{otherwise}" if condition == S.true else self._condition(condition))
            for value, condition in expr.args
        ]
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def _condition(self, condition: Any) -> str:
        options = sympy.Or.make_args(sympy.to_dnf(condition))
        spelled = (r" \text{ and } ".join(sorted(map(self._relation, sympy.And.make_args(each)))) for each in options)
        return r"\text{if } " + r" \text{ or } ".join(sorted(spelled))

    def _relation(self, relation: Any) -> str:
        """k < n rather than k - n < 0."""
        if self.tidy and relation.is_Relational and relation.rhs.is_Integer and is_polynomial(relation.lhs):
            moved = sympy.Add(*filter(_is_negative, sympy.Add.make_args(relation.lhs)))
            relation = relation.func(relation.lhs - moved, relation.rhs - moved, evaluate=False)
        return str(self._print(relation))
