"""From a LaTeX or Markdown file to its displays."""

from random import Random

import pytest

import gibbs_symbolic as gs
from gibbs_symbolic.papers.documents import read_passages


@pytest.fixture
def read(tmp_path):
    def read(text, name="paper.tex", **others):
        for other, content in others.items():
            (tmp_path / other.replace("_", ".")).write_text(content)
        (tmp_path / name).write_text(text, newline="")
        return read_passages(tmp_path / name)

    return read


def texts(displays):
    return [each.text.replace(" ", "").replace("&", "") for each in displays]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\p}[2]{(#1)_{#2}} \[\p{x+1}n = \p{\p ab}{2}\]", ["(x+1)_{n}=((a)_{b})_{2}"]),
        (r"\newcommand*\K[1][m]{K_{#1}} $$\K = \K[1]$$", ["K_{m}=K_{1}"]),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\def\f#1#2{#2-#1} \be \f ab = c \ee", ["b-a=c"]),
        (r"\newenvironment{eq}{\begin{align*}}{\end{align*}} \begin{eq} a=b \end{eq}", ["a=b"]),
        (r"\DeclareMathOperator*{\var}{Var} \[\var X = 1\]", [r"\operatorname{Var}X=1"]),
        (r"\DeclarePairedDelimiter\abs{|}{|} \[\abs*{x} = \abs[\big]{y}\]", [r"\left|x\right|=\left|y\right|"]),
        (r"\let\old\phi \renewcommand{\phi}{\old_1} \[\phi = 1\]", [r"\phi_1=1"]),
        ("% \\[1=2\\]\n\\iffalse \\ifx\\fi \\[1=3\\] \\else \\[a=1\\] \\fi \\verb|$$| 5\\% \\[b=2\\]", ["a=1", "b=2"]),
        (r"\begin{verbatim} \[1=2\] \end{verbatim} $a$$b$ \[c=1\] \end{document} \[1=2\]", ["c=1"]),
        (
            r"\begin{align} a &= b \\[2pt] &= c \nonumber \\ &\quad + d, \\ e &= f \\ \end{align}",
            ["a=b=c\\quad+d,", "e=f"],
        ),
        (r"\begin{multline} P(K=k) \\ = a + \\ b, n \ge 1 \end{multline}", [r"P(K=k)=a+b,n\ge1"]),
        (r"\[\begin{aligned} a&=b \\ -c&=d \end{aligned}\]", ["a=b", "-c=d"]),
        (r"\begin{alignat}{2} a&=\sum_{\substack{i\\j}} \tag{*} \end{alignat}", [r"a=\sum_{\substack{i\\j}}"]),
        (r"\[a=\begin{cases}1&n=0\\0&n>0\end{cases}\]", [r"a=\begin{cases}1n=0\\0n>0\end{cases}"]),
    ],
)
def test_what_a_display_holds(read, text, expected):
    assert texts(read(text)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_ids_and_lines(read, newline):
    text = "\ufeffa\n\\[x=1\\]\n\\begin{align}\n a&=b\\\\\n &=c \\label{one}\\\\\n d&=e\n"
    text += "\\end{align}\n\\[\\label{one}y=1\\]"
    found = read(text.replace("\n", newline))
    assert [(each.id, each.place.line) for each in found] == [("line-2", 2), ("one", 4), ("line-6", 6), ("one~2", 8)]


def test_comments_steer(read):
    text = r"""\newcommand{\s}{\sigma}
    % gibbs: model Dirichlet(theta)
    % gibbs: always \s > 0
    % gibbs: assume n > 1
    \[a=1\]
    %% gibbs: define c := 2
    % gibbs: skip
    \[b=1\]
    % gibbs: model Gnedin(g)
    \begin{align} c&=1 \\
    % gibbs: skip
    d&=1 \\
    e&=1 \end{align}"""
    a, b, c, d, e = (each.steering for each in read(text))
    assert a == ("Dirichlet(theta)", (), (r"\sigma > 0",), ("n > 1",), False)
    assert b == ("Dirichlet(theta)", ("c := 2",), (r"\sigma > 0",), (), True)
    assert c == e == ("Gnedin(g)", ("c := 2",), (), (), False) and d.skip
    with pytest.raises(gs.GibbsError, match=r"paper.tex:1: after 'gibbs:'"):
        read("% gibbs: asume n > 1")


def test_included_files_keep_their_names_and_lines(read):
    text = "\\usepackage{amsmath,mine}\n\\input{part}\n\\input gone \n\\[b=\\two\\]"
    first, gone, last = read(text, part_tex="\n\n\\[a=\\two\\]", mine_sty=r"\def\two{2}")
    assert (first.place.path.name, first.place.line, first.text) == ("part.tex", 3, "a=2")
    assert "gone" in gone.fault and (last.place.line, last.text) == (4, "b=2")
    with pytest.raises(gs.GibbsError, match="includes itself"):
        read(r"\input{part}", part_tex=r"\input{paper}")


@pytest.mark.parametrize(
    "broken",
    [
        r"\def\a{\a} \[\a = 1\]",
        r"\def\a{\a\a} \[\a = 1\]",
        r"\def\a#1{\a{#1#1}} \[\a x = 1\]",
        r"\newcommand{\p}[1]{#1} \[\p{x = 1\]",
        r"\begin{equation} x = 1 ",
    ],
)
def test_a_broken_display_does_not_stop_the_next(read, broken):
    first, second = read(broken + "\n\\[b=2\\]")
    assert first.fault and (second.text, second.fault) == ("b=2", "")


def test_oversize_input_is_refused(read):
    with pytest.raises(gs.TooLarge, match="2,000,000 bytes"):
        read("x" * 2_000_001)
    with pytest.raises(gs.TooLarge, match="tokens"):
        read(r"\def\a{\a " + "x" * 5000 + "}" + r"\a " * 2000)


def test_markdown(read):
    text = """It costs $5, or 10% {
`$$1=2$$` <!-- $$1=3$$ -->
```python
$$1=4$$
```
$$\\newcommand{\\two}{2}$$
<!-- gibbs: assume n > 1 --> $$a = \\two$$ {#eq-a}

> $$
> b = 1
> $$

```math
c = 1
```
"""
    found = read(text, "notes.qmd")
    assert [(each.id, each.text) for each in found] == [("eq-a", "a = 2"), ("line-9", "b = 1"), ("line-13", "c = 1")]
    assert found[0].steering.assume == ("n > 1",)


@pytest.mark.parametrize("name", ["paper.tex", "paper.md"])
def test_any_text_gives_displays_or_a_plain_error(read, name):
    words = r"\[ \] $$ $ { } [ ] # 1 \a \b \def \let \newcommand \newenvironment \DeclarePairedDelimiter \input "
    words += r"\iffalse \fi \begin \begin{align} \end{align} \begin{verbatim} \verb \\ \label \tag & = x % ` "
    words = (words + "<!-- --> gibbs: skip * \\").split()
    random, found = Random(0), 0
    for _ in range(600):
        try:
            found += len(read("".join(random.choice(words) + random.choice(["", " ", "\n"]) for _ in range(30)), name))
        except gs.GibbsError:
            continue
    assert found > 100
