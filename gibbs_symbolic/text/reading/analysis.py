r"""The LaTeX of integrals, derivatives and special functions, as the calls that plain text has for them.

Each function takes the pieces of one level and a place among them. If its spelling starts there, it gives the pieces
that replace it, and the place where it ends.
"""

from ..scanning.pieces import Piece, Pieces, called, enclosed, made, names_in, spelled, split, unwrapped, visible
from ..source import Misread

Found = tuple[Pieces, int] | None
_ENDS_OF_TERM = ("SIGN", "RELATION", "COMMA", "COLUMN", "ROW", "MID", "BREAK", "WORDS", "APPROX")
_HALF_LINES = {"R _ +", "R ^ +"}


def integral(pieces: Pieces, place: int) -> Found:
    r"""\int_a^b f dx, where dx may also come first, or end the top of a fraction."""
    sign = pieces[place]
    if not sign.is_a("INTEGRAL"):
        return None
    end = next((i for i in range(place + 1, len(pieces)) if pieces[i].type in _ENDS_OF_TERM[1:]), len(pieces))
    rest = pieces[place + 1 : end]
    at = _differential(rest)
    if at is not None and (at > 0 or len(rest) == 2):
        term, x, end = rest[:at], rest[at + 1], place + at + 3
    else:
        end = _end_of_term(pieces, place + 1)
        term, x = _without_differential(pieces[place + 1 : end], sign)
    term = term or [made("NUMBER", "1", sign)]
    return called("integral", [term, [x], *_limits(sign)], sign), end


def _end_of_term(pieces: Pieces, start: int) -> int:
    return next((i for i in range(start, len(pieces)) if pieces[i].type in _ENDS_OF_TERM), len(pieces))


def _is_d(piece: Piece) -> bool:
    return piece.is_a("DIFFERENTIAL") or piece.is_a("NAME", "d")


def _differential(pieces: Pieces) -> int | None:
    """The place of the first d x. Since d may be a parameter too, one that is upright or ends its term is preferred."""

    def doubt(i: int) -> tuple[bool, bool]:
        is_last = i + 2 == len(pieces) or pieces[i + 2].is_a("SIGN") or i + 2 in places
        return pieces[i].is_a("NAME"), not is_last

    pairs = enumerate(zip(map(unwrapped, pieces), pieces[1:], strict=False))
    places = dict.fromkeys(i for i, (d, x) in pairs if _is_d(d) and not d.scripts and x.is_a("NAME") and not x.above)
    return min(places, key=doubt, default=None)


def _without_differential(term: Pieces, sign: Piece) -> tuple[Pieces, Piece]:
    if _differential(term) == 0:
        return term[2:], term[1]
    for i, (command, top) in enumerate(zip(term, term[1:], strict=False)):
        if command.is_a("BINARY", "frac") and (at := _differential(list(top.inside))) is not None:
            rest = (*top.inside[:at], *top.inside[at + 2 :]) or (made("NUMBER", "1", top),)
            return [*term[: i + 1], top._replace(inside=rest), *term[i + 2 :]], top.inside[at + 1]
    raise Misread("this integral needs its variable, as in \\int_0^1 x^2 \\,dx", sign.start)


def _limits(sign: Piece) -> list[Pieces]:
    for _, script in sign.scripts:
        if script.is_a("NUMBER") and len(script.value) > 1:
            raise Misread(f"LaTeX takes only the first digit here: write {{{script.value}}}", script.start)
    below, infinity = sign.below, made("CONSTANT", "oo", sign)
    if below and sign.above:
        return [below, sign.above]
    if len(below) == 1 and below[0].is_a("SET", "R") and spelled(below) in ("R", *_HALF_LINES):
        return [[made("NUMBER", "0", sign)] if below[0].scripts else [made("SIGN", "-", sign), infinity], [infinity]]
    if len(below) == 1 and below[0].is_a("OPEN", "(", "[") and len(ends := split(below[0].inside, "COMMA")) == 2:
        return ends
    raise Misread("give both limits of this integral, as in \\int_0^1", sign.start)


def derivative(pieces: Pieces, place: int) -> Found:
    r"""\frac{d}{dx} f or \frac{d f}{dx}, of any order. If f does not show its x, it is left to be refused."""
    if not pieces[place].is_a("BINARY", "frac") or place + 3 > len(pieces):
        return None
    top, bottom = ([unwrapped(each) for each in visible([part])] for part in pieces[place + 1 : place + 3])
    if not (top and len(bottom) == 2 and _is_d(top[0]) and _is_d(bottom[0]) and bottom[1].is_a("NAME")):
        return None
    (d, *term), x, end = top, bottom[1], place + 3
    if spelled(d.above) != spelled(x.above) or bottom[0].scripts or pieces[place + 2].scripts:
        return None
    if not term:
        end = _end_of_term(pieces, end)
        term = pieces[place + 3 : end]
        if len(term) > 1 and term[0].is_a("OPEN") and not term[0].scripts and x.value in names_in(term[1:]):
            raise Misread("is this factor inside the derivative before it? Add brackets", term[1].start)
    elif d.is_a("NAME") and "d" in names_in(term):
        return None
    if x.value not in names_in(term):
        return None
    x = x._replace(scripts=tuple(script for script in x.scripts if script not in x.power))
    return called("derivative", [term, [enclosed([[x], d.above or [made("NUMBER", "1", d)]], d)]], pieces[place]), end


def special_function(pieces: Pieces, place: int) -> Found:
    r"""\psi'(x), \psi_r(x), \psi^{(r)}(x), \Gamma(a, x), \gamma(a, x), and Pitman's S_\alpha(n, k)."""
    head = pieces[place]
    if place + 1 == len(pieces) or not pieces[place + 1].is_a("OPEN", "("):
        return None
    bracket = pieces[place + 1]
    arguments = split(bracket.inside, "COMMA")
    if len(arguments) == 1 and head.is_a("NAME") and (order := _order_of_psi(head)):
        name, arguments = "polygamma", [order, *arguments]
    elif len(arguments) == 2 and head.value == "gamma" and not head.scripts and head.is_a("NAME"):
        name = "lowergamma"
    elif len(arguments) == 2 and head.is_a("FUNCTION", "gamma") and not head.scripts:
        name = "uppergamma"
    elif len(arguments) > 1 and head.is_a("NAME", "S") and not head.above and _is_letter(head.below):
        name, arguments = "stirling", [*arguments[:2], head.below, *arguments[2:]]
    else:
        return None
    function, listed = called(name, arguments, head)
    return [function, listed._replace(scripts=bracket.scripts)], place + 2


def logarithm(pieces: Pieces, place: int) -> Found:
    r"""In \log n_i and \log (x)_n the subscript can only be inside."""
    head, *after = pieces[place : place + 3]
    if not (head.is_a("FUNCTION", "log") and not head.scripts and after and after[0].below and not after[0].above):
        return None
    is_last = len(after) == 1 or after[1].type in (*_ENDS_OF_TERM, "TIMES")
    return ([head, enclosed([after[:1]], head)], place + 2) if is_last else None


def beta(pieces: Pieces, place: int) -> Found:
    """B(a, b), in a text that has an integral."""
    head, *after = pieces[place : place + 2]
    is_called = head.is_a("NAME", "B") and not head.scripts and after and after[0].is_a("OPEN", "(")
    return (
        ([made("FUNCTION", "beta", head)], place + 1)
        if is_called and len(split(after[0].inside, "COMMA")) == 2
        else None
    )


def _is_letter(pieces: Pieces) -> bool:
    return len(pieces) == 1 and pieces[0].is_a("NAME") and not pieces[0].scripts


def _order_of_psi(head: Piece) -> Pieces:
    letter, *primes = head.value.split("_")
    if letter != "psi" or set(primes) - {"prime"} or len(head.scripts) + bool(primes) != 1:
        return []
    if primes:
        return [made("NUMBER", str(len(primes)), head)]
    if head.below:  # With any other subscript it may be a member of some family.
        return head.below if spelled(head.below).isdigit() or spelled(head.below) in ("m", "r") else []
    return list(head.above[0].inside) if len(head.above) == 1 and head.above[0].is_a("OPEN", "(") else []


def hypergeometric(pieces: Pieces, place: int) -> Found:
    """pFq with its arguments on one line, or with its parameters on two."""
    head = unwrapped(pieces[place])
    if not head.is_a("HYPER"):
        return None
    p, q = map(int, head.value.split())
    bracket = pieces[place + 1] if place + 1 < len(pieces) else head
    parts = [[each for each in split(part, "COMMA") if spelled(each) not in ("", "-")] for part in _parts(bracket)]
    items = [item for part in parts for item in part]
    if not bracket.is_a("OPEN") or len(items) != p + q + 1 or (len(parts) == 3 and len(parts[0]) != p) or head.scripts:
        raise Misread(f"this needs {p} and {q} parameters and an argument, as in {{}}_2F_1(a, b; c; z)", head.start)
    lists = ([enclosed(parameters, head, "[]")] for parameters in (items[:p], items[p:-1]))
    function, listed = called("hyper", [*lists, items[-1]], head)
    return [function, listed._replace(scripts=bracket.scripts)], place + 2


def _parts(bracket: Piece) -> list[Pieces]:
    """What the semicolons, the bar and the two lines keep apart."""
    pieces: Pieces = []
    for piece in bracket.inside:
        if pieces and pieces[-1].is_a("BINARY", "atop"):
            pieces[-1:] = [*visible([piece]), made("MID", "|", piece)]
        elif piece.is_a("COMMA", ";") or piece.is_a("INFIX", "atop"):
            pieces.append(made("MID", "|", piece))
        elif piece.is_a("UNREAD", "&"):
            pieces.append(made("COMMA", ",", piece))
        elif piece.is_a("BEGIN") and not piece.scripts and any(x.type in ("INFIX", "COMMA") for x in piece.inside):
            is_listed = not any(x.is_a("INFIX") and x.value != "atop" for x in piece.inside)
            parts = _parts(piece) if is_listed else [[piece]]
            pieces += [each for part in parts for each in (made("MID", "|", piece), *part)][1:]
        else:
            pieces.append(piece)
    return split(pieces, "MID")


def one_sided(pieces: Pieces, place: int) -> Found:
    r"""The x \to 0^+ under a limit, as x \downarrow 0."""
    sign = pieces[place]
    below = sign.below if sign.is_a("BIG", "limit") else []
    if len(below) < 3 or not below[1].is_a("RELATION", "->"):
        return None
    x, _, *point = below
    if point[-1].is_a("SIGN"):
        side = point.pop().value
    else:
        side, point[-1] = spelled(point[-1].above), point[-1].base
    if side not in ("+", "-"):
        return None
    arrow = made("ARROW", "↓" if side == "+" else "↑", sign)
    script = (made("SUB", "_", sign).head, enclosed([[x, arrow, *point]], sign, "{}"))
    return [sign._replace(scripts=(script,))], place + 1


SPELLINGS = (integral, derivative, special_function, logarithm, hypergeometric, one_sided)
