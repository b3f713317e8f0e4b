import sys
from types import SimpleNamespace

import pytest
import sympy
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure

import gibbs_symbolic as gs

POST = gs.Gnedin("1/2").given(n=10, k=4)


def test_bars_are_the_probabilities():
    law = POST.new_species(6)
    bars = law.plot(ax=Figure().subplots()).patches
    assert [bar.get_height() for bar in bars] == pytest.approx(list(map(float, law.table().values())), rel=1e-5)


def test_a_wide_law_is_sampled():
    law = gs.Gnedin("1/2").given([1] * 5).unseen_species()
    values, heights = law.plot(ax=Figure().subplots()).lines[0].get_data()
    assert len(values) <= 201 < values[-1]
    assert heights[-1] == pytest.approx(float(law.pmf(int(values[-1]))), rel=1e-5)


def test_discovery_curves_share_axes_without_being_cut_off():
    axes = POST.plot(40, ax=Figure().subplots())
    assert list(axes.lines[0].get_xydata()[-1]) == pytest.approx([40, float(POST.new_species(40).mean())], rel=1e-5)
    assert axes.collections[0].get_paths()[0].vertices[:, 1].max() == POST.new_species(40).interval("0.95")[1]
    gs.Dirichlet(1000).given(n=10, k=4).plot(40, ax=axes)
    assert axes.get_ylim()[1] >= 40


def test_a_picture_is_saved_but_never_overwritten(tmp_path):
    POST.plot(3, path=tmp_path / "curve.png")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(FileExistsError):
        POST.plot(3, path=tmp_path / "curve.png")
    with pytest.raises(ValueError, match="kind of picture"):
        POST.plot(3, path=tmp_path / "curve.txt")


def test_what_cannot_be_plotted(monkeypatch):
    with pytest.raises(ValueError, match="infinite"):
        gs.Dirichlet(1).given(n=3, k=2).unseen_species().plot()
    with pytest.raises(ValueError):
        gs.Gnedin(sympy.Symbol("g")).species(3).plot()
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ValueError, match=r"gibbs_symbolic\[plot\]"):
        POST.new_species(3).plot()


def test_markdown():
    assert r"V_{n,k} = \frac{" in POST.model._repr_markdown_()
    assert "$n = 10$ individuals of $k = 4$" in POST._repr_markdown_()
    assert r"| 2 | 0.75 | $\frac{3}{4}$ |" in gs.Dirichlet(3).species(2)._repr_markdown_()
    assert "|" not in POST.new_species(10**9)._repr_markdown_()
    assert "| times seen | 1 | 5 |" in gs.Sample({1: 2, 5: 1})._repr_markdown_()


def test_names_stay_text():
    model = gs.Dirichlet(sympy.Symbol("<img src=x> $[a](b)"))
    for shown in (model, model.given(n=2, k=1), model.species(2)):
        assert "<img" not in shown._repr_markdown_()


def test_init_printing_uses_the_fields_notation(monkeypatch):
    gs.init_printing()  # with no notebook, nothing happens
    formatter = DisplayFormatter()
    monkeypatch.setattr("IPython.get_ipython", lambda: SimpleNamespace(display_formatter=formatter))
    gs.init_printing()
    shown = formatter.formatters["text/latex"]
    assert r"\downarrow" in shown(sympy.ff(*sympy.symbols("x n")))
    assert r"\frac{1}{3}" in shown(sympy.Rational(1, 3))
    assert r"3.33333333333333 \cdot 10^{99}" in shown(sympy.Rational(10**100, 3))


def test_a_model_prints_its_parameters_as_they_were_given():
    assert repr(gs.PitmanYor(0.612, "1/3")) == "PitmanYor(alpha=0.612, theta=1/3)"
    assert repr(gs.Fisher("-0.50", 3)) == "Fisher(alpha=-0.50, species=3)"
    assert gs.Gnedin(0.5) == gs.Gnedin("1/2") and gs.Gnedin(0.5).gamma.q == 2
    assert "Gnedin(gamma=0.5)" in repr(gs.Gnedin(0.5).species(3))
