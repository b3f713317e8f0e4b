"""Boxes, braces with labels, colours and remarks: what decorates a formula in LaTeX, and does not change it."""

import re

_WRAPPER = re.compile(
    r"\\(?:(?P<labelled>(?:under|over)(?:brace|bracket))|boxed|alert(?:<[^<>]*>)?|smash|math[clr]lap"
    r"|(?:text|math)color\s*\{[^{}]*\})\s*(?=\{)"
)
_LABEL = re.compile(r"\s*[_^]\s*(?:\\(?:text|math)[a-z]*\s*(?=\{))?(?:(?=\{)|\\[A-Za-z]+|\w)")
_BEFORE_TERM = re.compile(r"(?:^|[=+&,(<>$]|\\\[|\\q?quad|\\[lg]eq?|\\begin\{[^{}]*\})\s*$")
_AFTER_TERM = re.compile(r"(?:\s|\\[,;! ])*(?:$|[-=+&,.)<>$]|\\[\]\\]|\\(?:q?quad|[lg]eq?|approx|end|tag|label)\b)")
_TEXT = r"\\(?:text(?:rm|up|it|normal)?|mbox)\s*\{\s*"
# In brackets, or after "by". A remark in brackets may be broken by a formula, as in \text{(has } n \text{ parts)}.
_REMARK = re.compile(
    rf"{_TEXT}(?:[(\[][^{{}}]{{0,200}}(?:\}}[^{{}}]{{0,20}}{_TEXT}[^{{}}]{{0,200}})?[)\]][\s.,;]*"
    r"|(?:by|using) [^{}]*)\}"
    rf"|\(\s*{_TEXT}[^{{}}]*\}}\s*\)(?<!\{{new\}}\))"
)
_AFTER_REMARK = re.compile(r"[\s.,]*(?:$|\$|\\[\]\\]|&\s*=|\\(?:end|tag|label)\b)")
_BEFORE_REMARK = re.compile(r"(?:[\s&,~]|\\[,; ]|quad)$")
_RESTRICTS = re.compile(r"[$<>=]|\\[lg]e|\\in|\b(?:for|if|when|where|odd|even|large|small|case|provided|unless|mod)\b")
_MOST = 200  # decorations in a formula; each is matched with its closing brace


def undecorated(text: str) -> str:
    """The text with spaces in place of its decorations, so that every other sign keeps its place."""
    for match in list(_WRAPPER.finditer(text))[:_MOST]:
        start, opening = match.span()
        if text[start] != "\\" or (closing := _closing(text, opening)) is None:
            continue
        end = closing + 1
        if match["labelled"] and (label := _LABEL.match(text, end)):
            end = (_closing(text, label.end()) or label.end() - 1) + 1
        text = _blanked(_blanked(text, start, opening), closing + 1, end)
        # Elsewhere the braces stay, so that a sum which they hold is not silently taken apart.
        if _BEFORE_TERM.search(text[:start].rstrip()[-30:]) and _AFTER_TERM.match(text, end):
            text = _blanked(_blanked(text, opening, opening + 1), closing, closing + 1)
    for match in _REMARK.finditer(text):
        is_apart = match[0][0] != "(" or _BEFORE_REMARK.search(text[: match.start()][-5:])
        if is_apart and _AFTER_REMARK.match(text, match.end()) and not _RESTRICTS.search(match[0]):
            text = _blanked(text, *match.span())
    return text


def _closing(text: str, opening: int) -> int | None:
    """The place of the brace that closes the one here, if there are both."""
    depth = 0
    for match in re.compile(r"\\.|[{}]").finditer(text, opening) if text.startswith("{", opening) else ():
        depth += (match[0] == "{") - (match[0] == "}")
        if not depth:
            return match.start()
    return None


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
