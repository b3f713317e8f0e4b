"""The mathematics of a Markdown document, as LaTeX on the same lines."""

import re

from markdown_it import MarkdownIt

_PARTS = re.compile(
    r"(?P<code>(?P<ticks>`+)[^\n]*?(?P=ticks))|\\\$"
    r"|<!--(?P<comment>.*?)(?:-->|\Z)"
    r"|\$\$(?P<display>.*?)(?:\$\$(?:[ \t]*(?:\{#(?P<quarto>[^\s}]+)[^}\n]*\}|\((?P<myst>[\w:.-]+)\)(?=[ \t]*$)))?|\Z)"
    r"|\\\\\[(?P<escaped>(?:(?!\n\n).){0,5000}?)\\\\\]"
    # Within a line, \[ and \] may only be brackets that make no link.
    r"|(?P<latex>^[ \t]*\\\[(?![\w ,.-]*\\\]).*?(?:\\\]|\Z)|\\\[(?=[^\]]{0,500}(?:=|\\[a-z]))(?:(?!\n\n).){0,5000}?\\\]"
    r"|\\begin\{(?P<name>[a-zA-Z*]+)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:(?:re)?newcommand|DeclareMathOperator|def\\)[^\n$]*)",
    re.DOTALL | re.MULTILINE,
)


def as_latex(text: str) -> str:
    """All but the displays, the macros and the comments that steer is left out."""
    lines = text.split("\n")
    for token in MarkdownIt().disable("code").parse(text):  # Displays are often indented, so only fences are code.
        if token.type == "fence" and token.map:
            start, end = token.map
            is_math = token.info.strip() == "math" and end - start > 2
            lines[start:end] = ["$$", *lines[start + 1 : end - 1], "$$"] if is_math else [""] * (end - start)
    text, kept, position = "\n".join(lines), [], 0
    for match in _PARTS.finditer(text):
        part = match["latex"] or ""
        if match["escaped"] is not None:
            part = f"\\[{match['escaped']}\\]"
        elif match["display"] is not None:
            is_quoted = text[text.rfind("\n", 0, match.start()) + 1 : match.start()].lstrip().startswith(">")
            body = re.sub(r"\n[ \t]*>", "\n", match["display"]) if is_quoted else match["display"]
            label = re.search(r"\(\\#([^)]+)\)", body)  # as bookdown writes it
            name = match["quarto"] or match["myst"] or (label and label[1])
            part = (
                "\\[" + (f"\\label{{{name}}}" if name else "") + (body.replace(label[0], "") if label else body) + "\\]"
            )
        elif match["comment"] and match["comment"].strip().startswith("gibbs:"):
            part = f"% {' '.join(match['comment'].split())}\r"  # That ends the comment, and counts as no line.
        kept += [
            "\n" * text.count("\n", position, match.start()),
            part,
            "\n" * (match[0].count("\n") - part.count("\n")),
        ]
        position = match.end()
    return "".join(kept)
