"""Expanding the author's macros, and reading the files that a document includes. Nothing else is run."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...errors import GibbsError, TooLarge
from .sources import MAX_BYTES, Piece, Place, joined, pieces, read_text

# Tokens that the macros in one place may make, and those of a whole document. A long formula has a few hundred.
MAX_TOKENS, MAX_IN_ALL = 20_000, 2_000_000
MAX_FILES = 500
_ENDLESS_COST = MAX_IN_ALL // 10  # so that ten calls of a macro that does not end refuse the whole document

_NEW_COMMAND = {"newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"}
_CONDITIONALS = re.compile(r"if(?!f$|thenelse$).*")  # \iff and \ifthenelse need no \fi


class Macro(NamedTuple):
    """`defaults` has an entry for each argument: `None`, or the value of an optional one."""

    body: list[Piece]
    defaults: tuple[list[Piece] | None, ...] = ()
    is_paired_delimiter: bool = False


class Expander:
    """Gives a document's tokens, with its macros expanded and its definitions left out."""

    def __init__(self, text: str, path: Path) -> None:
        self.root, self.macros = path.parent, dict[str, Macro]()
        self.room, self.files, self.tokens_made = MAX_BYTES - len(text), 0, 0
        self.open_files = [path.resolve()]
        # The tokens to come, last first. A mark of the kind ``end of file`` closes an included file.
        self.waiting = list(pieces(text, path))[::-1]

    def __iter__(self) -> Iterator[Piece]:
        floor, made = len(self.waiting), 0  # The tokens above the floor came from the macro call that is under way.
        while self.waiting:
            piece = self.waiting.pop()
            if len(self.waiting) < floor:
                floor, made = len(self.waiting), 0
            if piece.kind == "end of file":
                self.open_files.pop()
            elif piece.text in self.macros and piece.kind != "comment":
                body = self._expansion(self.macros[piece.text], piece.place)
                floor, made = min(floor, len(self.waiting)), made + len(body) + 1
                self._count(len(body), piece.place)
                self.waiting += reversed(body)
                if made > MAX_TOKENS:
                    del self.waiting[floor:]
                    self._count(_ENDLESS_COST, piece.place)
                    yield Piece(
                        "fault", f"the macro {piece.text} does not end within {MAX_TOKENS:,} tokens", piece.place
                    )
            elif piece.kind == "macro" and piece.name in (
                "input",
                "include",
                "subfile",
                "usepackage",
                "RequirePackage",
            ):
                self._include(piece)
                floor, made = len(self.waiting), 0
            elif piece.text == "\\end{document}" and len(self.open_files) == 1:
                return
            elif not (piece.kind == "macro" and self._obeyed(piece)):
                yield piece

    def expanded(self, text: str, place: Place) -> str:
        """Another text, with the macros that are defined so far."""
        inner = Expander(text, place.path)
        inner.macros = dict(self.macros)
        has_macros = any(piece.text in self.macros for piece in inner.waiting)
        return " ".join(joined(list(inner)).split()) if has_macros else text

    def _next(self) -> Piece | None:
        """The token that comes next, but for spaces and plain comments."""
        while self.waiting and self.waiting[-1].kind in ("space", "comment") and "gibbs:" not in self.waiting[-1].text:
            self.waiting.pop()
        return self.waiting[-1] if self.waiting and self.waiting[-1].kind != "end of file" else None

    def _takes(self, text: str) -> bool:
        return (piece := self._next()) is not None and piece.text == text and bool(self.waiting.pop())

    def _until(self, close: str) -> list[Piece]:
        """Up to a closing bracket outside all braces. If it is not there, nothing is taken."""
        depth = 0
        for i in range(len(self.waiting) - 1, max(len(self.waiting) - MAX_TOKENS, 0) - 1, -1):
            piece = self.waiting[i]
            if piece.kind == "end of file":
                break
            if piece.text == close and not depth and piece.kind != "comment":
                found = self.waiting[:i:-1]
                del self.waiting[i:]
                return [each for each in found if each.kind != "comment"]
            depth += {"brace_open": 1, "brace_close": -1}.get(piece.kind, 0)
        if not self.waiting:
            return []
        self._count(min(len(self.waiting), MAX_TOKENS), self.waiting[-1].place)
        return [Piece("fault", f"a {close} is missing", self.waiting[-1].place)]

    def _count(self, tokens: int, place: Place) -> None:
        self.tokens_made += tokens
        if self.tokens_made > MAX_IN_ALL:
            raise TooLarge(f"{place}: the macros take more than {MAX_IN_ALL:,} tokens")

    def _argument(self) -> list[Piece]:
        return self._until("}") if self._takes("{") else [self.waiting.pop()] if self._next() else []

    def _optional(self) -> list[Piece] | None:
        return self._until("]") if self._takes("[") else None

    def _expansion(self, macro: Macro, place: Place) -> list[Piece]:
        if macro.is_paired_delimiter and not self._takes("*"):
            self._optional()
        arguments = [
            self._argument() if default is None else default if (given := self._optional()) is None else given
            for default in macro.defaults
        ]
        result, body = [], iter(macro.body)
        for piece in body:
            following = next(body, piece) if piece.text == "#" else piece
            if piece.text == "#" and following.text in map(str, range(1, len(arguments) + 1)):
                result += arguments[int(following.text) - 1]
            else:
                result.append(following._replace(place=place))
            if len(result) > MAX_TOKENS:
                break
        return result

    def _signature(self) -> tuple[list[Piece] | None, ...]:
        count = joined(self._optional() or []).strip()
        first = self._optional()
        return (first, *[None] * (int(count) - 1)) if re.fullmatch("[1-9]", count) else ()

    def _obeyed(self, command: Piece) -> bool:
        """Act on a command that defines a macro or hides text, and say whether it was one."""

        def written(text: str) -> list[Piece]:
            return list(pieces(text, command.place.path))

        name = command.name
        if name in _NEW_COMMAND or name in ("DeclareMathOperator", "newenvironment", "renewenvironment"):
            self._takes("*")
            key, defaults, body = joined(self._argument()).strip(), self._signature(), self._argument()
            if name.endswith("environment"):
                self.macros[f"\\end{{{key}}}"], key = Macro(self._argument()), f"\\begin{{{key}}}"
            elif name == "DeclareMathOperator":
                body = written(f"\\operatorname{{{joined(body)}}}")
            if key.startswith("\\") and not (name == "providecommand" and key in self.macros):
                self.macros[key] = Macro(body, defaults)
        elif name == "DeclarePairedDelimiter":
            key, left, right = (joined(self._argument()).strip() for _ in range(3))
            self.macros[key] = Macro(written(f"\\left{left} #1 \\right{right}"), (None,), True)
        elif name in ("def", "gdef"):
            key, pattern = joined(self._argument()).strip(), joined(self._until("{")).replace(" ", "")
            body = self._until("}")
            if key.startswith("\\") and "#1#2#3#4#5#6#7#8#9".startswith(pattern):  # Any other pattern stays unknown.
                self.macros[key] = Macro(body, (None,) * (len(pattern) // 2))
        elif name == "let":
            key, _, target = joined(self._argument()).strip(), self._takes("="), self._argument()
            # A command of LaTeX's own is marked, so that it stays what it is when its name is defined anew.
            kept = [piece._replace(kind="char", text=piece.text + " ") for piece in target]
            self.macros[key] = self.macros.get(joined(target).strip(), Macro(kept))
        elif name == "iffalse":
            self._skip_branch()
        elif name in ("ensuremath", "mathnormal"):
            self.waiting += reversed(self._argument())
        else:
            return False
        return True

    def _skip_branch(self) -> None:
        depth = 1
        while depth and self.waiting and self.waiting[-1].kind != "end of file":
            piece = self.waiting.pop()
            name = piece.name if piece.kind == "macro" else ""
            depth += bool(_CONDITIONALS.fullmatch(name)) - (name == "fi" or (name == "else" and depth == 1))

    def _include(self, command: Piece) -> None:
        """A package is read only if it lies beside the document. A file that is missing leaves a fault in its place."""
        self._optional()
        is_package = command.name.lower().endswith("package")
        if (first := self._next()) is None or first.kind == "brace_open":
            names = joined(self._argument())
        else:
            names = ""
            while self.waiting and self.waiting[-1].kind == "char":
                names += self.waiting.pop().text
        for name in reversed([each.strip().strip('"') for each in (names.split(",") if is_package else [names])]):
            self.files += 1
            if self.files > MAX_FILES:
                raise TooLarge(f"{command.place}: the document names more than {MAX_FILES} files and packages")
            endings = [".sty"] if is_package else [".tex", ""]
            paths = (folder / (name + end) for folder in (self.root, command.place.path.parent) for end in endings)
            path = None
            with suppress(OSError, ValueError):  # The name may be too long to be one.
                path = next(filter(Path.is_file, paths), None)
            if path is not None and not (is_package and path.resolve() in self.open_files):
                self._open(path, command.place)
            elif not is_package:
                self.waiting.append(Piece("missing", f"the file {name} that is included is not there", command.place))

    def _open(self, path: Path, place: Place) -> None:
        if path.resolve() in self.open_files:
            raise GibbsError(f"{place}: {path} includes itself")
        text = read_text(path, self.room)
        self.room -= len(text)
        self.open_files.append(path.resolve())
        self.waiting += [Piece("end of file", "", place), *reversed(list(pieces(text, path)))]
