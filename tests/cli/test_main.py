import subprocess
import sys

import pytest

import gibbs_symbolic as gs
from gibbs_symbolic.cli import COMMANDS
from tests.cli.running import gibbs


def modules_loaded_by(arguments):
    program = f"""import sys; from gibbs_symbolic.cli import main
main({arguments.split()}, standalone_mode=False); print(*sys.modules)"""
    return set(
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    )


def test_help_does_not_load_sympy():
    loaded = modules_loaded_by("--help")
    assert "lookup" in loaded and "sympy" not in loaded


def test_a_small_lookup_loads_nothing_heavy():
    loaded = modules_loaded_by("lookup new-species --gamma 1/2 --n 5 --k 2 --m 3")
    assert "sympy" in loaded
    assert not loaded & {"numpy", "lark", "matplotlib", "gibbs_symbolic.proving"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    assert f"Usage: main {command}" in gibbs(command, "--help").output


@pytest.mark.parametrize(
    ("error", "code", "message"), [(KeyboardInterrupt, 130, "interrupted"), (ZeroDivisionError, 70, "--traceback")]
)
def test_no_traceback(monkeypatch, error, code, message):
    def fail(self):
        raise error

    monkeypatch.setattr(gs.Gnedin, "weight", fail)
    result = gibbs("lookup", "weight", "--gamma", "1/2")
    assert result.exit_code == code and message in result.stderr
    assert gibbs("--traceback", "lookup", "weight", "--gamma", "1/2").exit_code == code


def test_the_size_limit_holds_for_one_command():
    assert "too large" in gibbs("--size-limit", "1e3", "evaluate", "n!", "n=5000").stderr
    assert gibbs("evaluate", "n!", "n=5000").exit_code == 0
