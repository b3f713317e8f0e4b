"""The Latin and Greek letters, and what a reader would take each for. The parser and the printer share them."""

_GREEK_NAMES = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi
    pi rho varrho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
GREEK = dict(zip("αβγδϵεζηθϑικϰλμνξπρϱστυϕφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK_NAMES.split(), strict=True))
LETTERS = frozenset(GREEK.values())
_FUNCTION_LETTERS = {*"fghoABCDEFGHILOPQRSTUVWZ", "Lambda", "phi", "varphi", "psi", "zeta", "Phi", "Psi"}


def is_letter(name: str) -> bool:
    """Whether a name is one Latin or Greek letter."""
    return name in LETTERS or (len(name) == 1 and name.isascii() and name.isalpha())


def could_name_function(name: str) -> bool:
    """Whether a reader would take name(x+1) for a call rather than for a product."""
    return name.replace("_prime", "") in _FUNCTION_LETTERS or not is_letter(name.split("_")[0])


def could_name_family(name: str) -> bool:
    """Whether a reader would take name_n(x+1) for a member of a family of functions, such as Bernoulli's."""
    return name.replace("_prime", "") in {*"fghBEFGLPQT", "kappa", "tau", "phi", "varphi", "psi", "Phi", "Psi"}


def could_name_operator(name: str, subscript: str) -> bool:
    """Whether a reader would take this letter for an operator on what follows, as in D_x x^2. D_n is a number."""
    is_variable = is_letter(subscript) and subscript not in "ijklmnrs"
    return name in ("Delta", "Sigma") or (name in ("D", "E") and (is_variable or not subscript))
