"""Writing an appendix in LaTeX or Markdown, and its certificates beside it."""

from pathlib import Path

import click

from ..papers.appendix import Appendix
from . import certificates
from .exits import require_new, write_new


def file_beside(output: Path | None) -> Path | None:
    """The file for the certificates of an appendix. Neither may exist yet."""
    if output is None:
        return None
    require_new(output)
    require_new(beside := output.with_name(f"{output.stem}.certificates.json"))
    return beside


def write(appendix: Appendix, is_latex: bool, output: Path | None, beside: Path | None) -> None:
    text = appendix.prose().latex() if is_latex else appendix.prose().markdown()
    if output is None:
        click.echo(text)
    else:
        write_new(output, f"{text}\n")
    if beside and appendix.certificates:
        certificates.save(appendix.certificates, beside)
