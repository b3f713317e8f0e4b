"""Read each equation of a printed proof back from its text, and evaluate it at small points of its range."""

import operator
import random
import re

import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.text.writing.prose import Prose

SIGNS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
REALS = [sympy.Rational(*pair) for pair in ((2, 7), (3, 11), (23, 13), (9, 17), (61, 19), (-4, 23), (173, 29))]
NAMES = {
    name: getattr(gs, name)
    for name in ("rising", "falling", "stirling", "stirling2", "connection", "lah", "eulerian", "bernoulli")
}
NAMES |= {name: sympy.Symbol(name) for name in ("N", "beta")}
DRAWS = 300


def pieces(text, pattern):
    """The parts of the text, and between them the separators that stand outside all brackets."""
    found, start = [], 0
    for match in re.finditer(pattern, text):
        before = text[: match.start()]
        if sum(map(before.count, "([")) == sum(map(before.count, ")]")):
            found += [text[start : match.start()], match[0].strip()]
            start = match.end()
    return [*found, text[start:]]


def read(text, defined):
    """A side, with the functions that the proof has defined written out."""
    for number, name in enumerate(defined):
        text = re.sub(rf"\b{name}\(", f"Y({number}, ", text)
    expr = sympy.sympify(text, locals=NAMES) if "Piecewise" in text else gs.parse(text)  # Plain text has no cases.
    return expr.replace(sympy.Function("Y"), lambda number, *values: [*defined.values()][number](*values))


def defined_by(text, defined):
    head, body = text.split(" := ")
    name, *letters = re.findall(r"\w+", head)
    body = read(body, defined)
    indices = {x for part in body.atoms(sympy.Sum) for x in part.variables} - body.free_symbols
    body = body.xreplace({index: sympy.Dummy() for index in indices})
    return {
        name: lambda *values: body.subs(dict(zip(map(sympy.Symbol, letters), values, strict=True)), simultaneous=True)
    }


def links(text, defined):
    parts = pieces(text, r" ([<>]=?|=) ")
    sides = [read(side, defined) for side in parts[::2]]
    return list(zip(sides, parts[1::2], sides[1:], strict=False))


def value(side, point):
    """Exactly if that can be done, since no number of digits shows a total to be 0."""
    values = {x.name: point[x.name] for x in side.free_symbols}
    if not side.has(sympy.oo, sympy.Integral):
        return sympy.N(gs.evaluate(side, **values), 20, chop=1e-60)
    return gs.evaluate(side, digits=12, **values)


def holds(link, point):
    left, right = value(link[0], point), value(link[2], point)
    return SIGNS[link[1]](0 if abs(left - right) <= 1e-9 * max(abs(left), abs(right)) else left - right, 0)


def points(claims, conditions, reals, count):
    """Some points at which the conditions hold, the smallest first, since edges are where equations fail."""
    names = sorted({x.name for link in (*claims, *conditions) for side in link[::2] for x in side.free_symbols})
    draw, found = random.Random(0), []
    for attempt in range(DRAWS):
        top = 1 + attempt // 4 % 9
        point = {x: draw.choice(REALS) if x in reals else sympy.Integer(draw.randint(-(top > 5), top)) for x in names}
        values = {sympy.Symbol(x): value for x, value in point.items()}
        if point not in found and all(SIGNS[s](a.xreplace(values), b.xreplace(values)) for a, s, b in conditions):
            found.append(point)
        if len(found) == count:
            break
    return found


def displays(verdict):
    """The text of each display after the claim, and the conditions that are printed with it."""
    for line in verdict.proof.lines[1:]:
        if line.display:
            text, _, where = Prose((line,)).text_lines()[-1].strip().partition(",  for ")
            yield text, pieces(where, ", ")[::2] if where else []


def false_equations(shown, domain, count=3):
    """The displays that fail at a point of the domain, and the number of evaluations that were made."""
    reals = {"x", "y"} - {*re.findall(r"\w+", domain.partition(" integer")[0] if " integer" in domain else "")}
    reals |= {name for part in domain.split("; ") if part.endswith(" real") for name in re.findall(r"\w+", part)}
    always = [each for each in pieces(domain.split("; ")[-1], ", ")[::2] if re.search("[<>=]", each)]
    wrong, made, defined = [], 0, {}
    for text, where in shown:
        if " := " in text:
            defined |= defined_by(text, defined)
            continue
        claims, conditions = links(text, defined), [link for each in (*always, *where) for link in links(each, {})]
        for point in points(claims, conditions, reals, count):
            made += 1
            wrong += [(text, point) for claim in claims if not holds(claim, point)]
    return wrong, made
