"""The command as a process: signals, and output that cannot be written as it is."""

import os
import signal
import subprocess
import sys
import time

import pytest

from gibbs_symbolic.cli.output import plain_output, printable
from tests.cli.running import gibbs

COMMAND = [sys.executable, "-m", "gibbs_symbolic"]
TABLE = ["predict", "--n", "5", "--k", "2", "--theta", "1", "--csv"]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs signals and /dev/full")


def test_ctrl_c_stops_one_long_call():
    program = """import signal, gmpy2, gibbs_symbolic.cli as cli
def work(**_): print(flush=True); gmpy2.powmod(3, 2**10**6, 10**10**6 + 1)
signal.signal(signal.SIGINT, signal.default_int_handler); cli.main = work; cli.run()"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == -signal.SIGINT
        finally:
            process.kill()


@pytest.mark.parametrize("arguments", [["--help"], TABLE])
def test_a_full_disk(arguments):
    with open("/dev/full", "w") as full:
        result = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "Error: cannot read or write: No space left on device\n")


def test_a_closed_pipe_is_not_a_refutation():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, *TABLE], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (-signal.SIGPIPE, b"")


def test_any_text_reaches_any_terminal(tmp_path):
    path = tmp_path / "paper.toml"
    path.write_text('[[record]]\nid = "γ"\nstatement = "1 + 1 = 2"\n', encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    result = subprocess.run([*COMMAND, "verify", path], capture_output=True, env=environment)
    assert result.returncode == 0 and rb"\u03b3" in result.stdout


def test_output_cannot_steer_the_terminal(capsys):
    with plain_output():
        print("a\x1b]0;title\x07", 10**5000)
    assert capsys.readouterr().out == rf"a\x1b]0;title\x07 1{'0' * 5000}" + "\n"


@pytest.mark.parametrize("command", ["predict", "verify", "prove --check", "predict a", "prove 1=2 --save"])
def test_a_file_name_stays_text(command):
    message = gibbs(*command.split(), "a\x1b]0;title\x07.toml").stderr
    assert r"a\x1b]0;title\x07" in message and printable(message) == message
