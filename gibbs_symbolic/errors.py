"""The errors that users meet. Each is a ``ValueError`` whose message names the cause."""


class GibbsError(ValueError):
    """Input that the toolkit cannot accept."""


class Undefined(GibbsError):
    """An expression has no value: a pole, zero times a pole, reversed limits or a divergent series."""


class Divergent(Undefined):
    """A series does not converge."""


class TooLarge(GibbsError):
    """A request is past a stated limit of size."""


class OutOfScope(GibbsError):
    """An expression is of a kind that the requested method does not cover."""


class Inapplicable(Exception):
    """A method or a rule of proof does not apply. That says nothing against the input, and users never meet it."""


class NoClosedForm(GibbsError):
    """It is proved that the sum has no hypergeometric closed form."""


class ClosedFormNotFound(GibbsError):
    """No closed form was found, though one may exist."""


class NoMaximum(GibbsError):
    """The likelihood rises all the way to an edge of the domain that is not part of it."""


class FitAtEdge(UserWarning):
    """The likelihood is greatest at an edge of the domain."""
