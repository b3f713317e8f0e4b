import re

import nbformat
import pytest

from notebooks.refresh import NOTEBOOKS, executed

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def shown(output):
    """The text of an output. The bytes of a picture depend on the fonts and on matplotlib's version."""
    data = output.get("data", {})
    return "a picture" if "image/png" in data else data or output.text


def test_the_manual_lists_them():
    manual = (NOTEBOOKS[0].parents[1] / "docs" / "notebooks.md").read_text(encoding="utf-8")
    assert re.findall(r"notebooks/(\S+\.ipynb)", manual) == [path.name for path in NOTEBOOKS]


@each_notebook
def test_stored_output_is_what_a_run_gives(path):
    stored, fresh = (list(map(shown, outputs(each))) for each in (nbformat.read(path, 4), executed(path)))
    assert stored and stored == fresh, "run python notebooks/refresh.py"


@each_notebook
def test_no_warning_progress_bar_or_path_is_stored(path):
    for output in outputs(nbformat.read(path, 4)):
        assert output.get("name") != "stderr"
        assert not re.search(r"site-packages|\.py\b| at 0x|undecided", str(shown(output)))
