import re
import shlex
from pathlib import Path

import pytest

from tests.cli.running import gibbs

PAGE = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("command", "output"), re.findall(r"^\$ gibbs (.*)\n((?:[^$`].*\n)*)", PAGE, re.MULTILINE))
def test_examples_print_what_the_manual_shows(command, output):
    assert gibbs(*shlex.split(command)).stdout == output
