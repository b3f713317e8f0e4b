"""Users' own files of records, and the command's reports."""

import json
import pickle
import re

import pytest
from click.testing import CliRunner

import gibbs_symbolic as gs
from gibbs_symbolic.cli import main

TRUE = r"""
[[record]]
id = "vandermonde"
statement = '(x+y)_n = \sum_{k=0}^{n} \binom{n}{k} (x)_k (y)_{n-k}'
domain = "n >= 0"
"""
FALSE = """
[[record]]
id = 2
statement = "sum(k, k, 1, n) = n(n-1)/2"
"""
CORRECTED = FALSE + 'correction = "sum(k, k, 1, n) = n(n+1)/2"\n'


@pytest.fixture
def paper(tmp_path):
    def write(text):
        path = tmp_path / "paper.toml"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


def run(*arguments):
    return CliRunner().invoke(main, ["verify", *map(str, arguments)])


def test_json_and_exit_codes(paper):
    result = run(paper(TRUE + FALSE), "--json")
    true, false = json.loads(result.stdout)
    assert (result.exit_code, true["status"], false["id"], false["status"]) == (1, "proved", "2", "refuted")
    assert gs.check(true["steps"][0]["certificate"])
    assert false["counterexample"] == {"n": "1"}
    assert "write n + 1 for n - 1 in the right side" in [each["change"] for each in false["suggestions"]]
    assert run(paper(TRUE + CORRECTED), "--no-suggest").exit_code == 0
    assert run(paper(TRUE + 'expect = "refuted"')).exit_code == 1
    assert run(paper(FALSE + 'correction = "n = n + 1"'), "--no-suggest").exit_code == 1
    assert run(paper(TRUE), "--timeout", 0).exit_code == 3


def test_steps_are_shown_for_an_id_and_not_for_a_paper():
    assert "by induction on" in run("finite-types/19").stdout
    summary = run("models/general").stdout
    assert "induction on" not in summary and "2 proved" in summary


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TRUE.replace("\n", "\r\n"),
        "title = 'My paper'\n" + TRUE.replace("record", "equations"),
        "[a]\nstatement = 'n(n+1) = n^2 + n = (n)_2'",
        "[records.a]\nstatement = '(x)_2 = x(x-1)'\nfalling = true",
        "[a]\nstatement = 'binomial(n, k) = binomial(n, n-k)'\nintegers = ['n', 'k']\ndomain = ['0 <= k', 'k <= n']",
        "[a]\nstatement = 'sum(V(n,k) stirling(n,k,a), k, 1, n) = 1'\n"
        "domain = ['n >= 1', 'V(1,1) = 1', 'V(n,k) = (n - k*a) V(n+1,k) + V(n+1,k+1)']",
    ],
)
def test_spellings(paper, text):
    (result,) = gs.verify(paper(text))
    assert pickle.loads(pickle.dumps(result)).status == "proved"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no records"),
        ("[[record]\n", "not valid TOML"),
        (b"\xff\xfe", "not UTF-8"),
        ("a = " + "[" * 5000, "nested too deep"),
        ("#" * 2_000_001, "longer than the limit"),
        ("id = 'a'\nstatement = 'n = n'", "outside any record"),
        ("record = [1]", "record 1 must be a table"),
        ("[[record]]\nstatement = 'n = n'", "record 1 must be a table with an id"),
        (TRUE + TRUE, "2 records have the id vandermonde"),
        (TRUE + "domian = 'n > 0'", "'domian' is not among the keys"),
        (TRUE + "expect = 'true'", "expect must be one of"),
        (TRUE + "falling = 'yes'", "falling must be true or false"),
        ("[a]\nstatement = 3", "statement must be text"),
        ("[a]\ndomain = 'n > 0'", "statement is missing"),
        ("[a]\nstatement = 'n = n'\ndomain = 'n >= 1 integer'", "clause of its own"),
        ("[a]\nstatement = 'n + 1'", "must be an equation"),
        ('[a]\nstatement = "\\theta = 1"', "single quotes"),
        ('[a]\nstatement = "\\sum = 1"', "single quotes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_files(paper, text, message):
    result = run(paper(text))
    assert result.exit_code == 2
    assert re.search(message, result.stderr)


def test_kinds_in_the_domain(paper):
    (result,) = gs.verify(
        paper("[a]\nstatement = '(x)_1 = x + n - k'\ndomain = 'k <= n, k, n integers; x real; n <= k'")
    )
    assert (result.status, result.domain) == ("proved", "k, n integer; x real; k <= n, n <= k")


def test_a_missing_file_and_two_formats(tmp_path):
    assert "No such file" in run(tmp_path / "absent.toml").stderr
    assert "at most one" in run("--json", "--latex").stderr


def test_appendices_keep_text_as_text(paper):
    path = paper(TRUE + r"title = '\input{x} <script> 100% $a_b$ [x](y)'")
    latex, markdown = run(path, "--latex").stdout, run(path, "--markdown").stdout
    assert r"\textbackslash{}input\{x\} \textless{}script\textgreater{} 100\% \$a\_b\$" in latex
    assert r"\\input\{x\} \<script\> 100% \$a\_b\$ \[x\](y)" in markdown


def test_nothing_is_overwritten(paper, tmp_path):
    path, output = paper(TRUE), tmp_path / "appendix.md"
    assert run(path, "--markdown", "-o", output).exit_code == 0
    written = output.read_text()
    again = run(path, "--json", "-o", output)
    assert again.exit_code == 2 and "never overwritten" in again.stderr
    assert output.read_text() == written and "vandermonde: proved" in written


def test_the_helper_for_pytest(paper):
    gs.assert_verified(paper(TRUE + CORRECTED))
    with pytest.raises(AssertionError, match=r"(?s)at n = 1.*write n \+ 1 for n - 1"):
        gs.assert_verified(paper(TRUE + FALSE))


@pytest.mark.parametrize(
    "line",
    [
        r'statement = "(1+\nu)^2 = 1+2 u+u^2"',
        r'statement = """\rho = 1"""',
        r'statement = "x = x \times 1"',
        "statement = 'x = x'\n" + r'domain = ["x \ne 0"]',
        "statement = 'x = x'\n" + r'correction = "x \tag{1} = x"',
    ],
)
def test_latex_between_double_quotes_is_an_error(paper, line):
    with pytest.raises(gs.GibbsError, match="single quotes"):
        gs.verify(paper(f"[a]\n{line}"))


@pytest.mark.parametrize(
    "line",
    [
        r'statement = "(1+\\nu)^2 =\n 1+2\\nu+\\nu^2"',
        "statement = '''\\nu + \\rho =\n\\rho +\n\\nu'''",
        'statement = """x+u = x+\nu"""',
    ],
)
def test_true_line_breaks_and_backslashes_are_read(paper, line):
    assert gs.verify(paper(f'[a]\n{line}\nnote = "one\\nline"'))[0]


@pytest.mark.parametrize("ids", [["3.1", "3.2"], ["3", "3.10", "4.1.2"], ["A.1"], ["lemma.1", "theorem.1"]])
def test_dotted_tables_keep_their_whole_ids(paper, ids):
    text = "".join(f"[{name}]\nstatement = 'n = n'\n" for name in ids)
    assert [result.id for result in gs.verify(paper(text))] == ids
    assert gs.verify(paper("[records.3.1]\nstatement = 'n = n'"))[0].id == "3.1"
