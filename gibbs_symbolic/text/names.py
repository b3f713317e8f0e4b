"""The names of letters and functions, shared by both notations and by the printer."""

GREEK = dict(
    zip(
        "αβγδϵεζηθϑικϰλμνξπρϱστυϕφχψωΓΔΘΛΞΠΣΦΨΩ",
        [
            "alpha",
            "beta",
            "gamma",
            "delta",
            "epsilon",
            "varepsilon",
            "zeta",
            "eta",
            "theta",
            "vartheta",
            "iota",
            "kappa",
            "varkappa",
            "lambda",
            "mu",
            "nu",
            "xi",
            "pi",
            "rho",
            "varrho",
            "sigma",
            "tau",
            "upsilon",
            "phi",
            "varphi",
            "chi",
            "psi",
            "omega",
            "Gamma",
            "Delta",
            "Theta",
            "Lambda",
            "Xi",
            "Pi",
            "Sigma",
            "Phi",
            "Psi",
            "Omega",
        ],
        strict=True,
    )
)
LETTERS = frozenset(GREEK.values())
_FUNCTION_LETTERS = {*"fghFGHEPVW", "phi", "varphi", "psi", "zeta", "Phi", "Psi"}

# Each spelling of a function, in lower case, with the name that `functions.call` knows it by.
FUNCTIONS = {
    spelling: spellings.split()[0]
    for spellings in (
        "rising rf risingfactorial pochhammer poch",
        "falling ff fallingfactorial",
        "binomial binom choose comb",
        "harmonic harmonicnumber",
        "log ln",
        "product prod",
        "sum summation",
        "ceiling ceil",
        *[
            "abs",
            "beta",
            "connection",
            "exp",
            "factorial",
            "factorial_coefficient",
            "floor",
            "gamma",
            "kroneckerdelta",
            "lah",
            "max",
            "min",
            "mod",
            "rational",
            "sqrt",
            "stirling",
        ],
    )
    for spelling in spellings.split()
}


def is_letter(name: str) -> bool:
    """Whether a name is one Latin or Greek letter."""
    return name in LETTERS or (len(name) == 1 and name.isascii() and name.isalpha())


def could_name_function(name: str) -> bool:
    """Whether a reader would take name(x+1) for a call rather than for a product."""
    return name in _FUNCTION_LETTERS or not is_letter(name.split("_")[0])
