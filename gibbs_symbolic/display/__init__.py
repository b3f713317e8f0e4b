"""Plots, and what a notebook shows. Models hand themselves in, so nothing here imports them."""

from .notebook import init_printing, law_markdown, model_markdown, posterior_markdown
from .plots import Place, plot_discovery, plot_law, require_plots

__all__ = [
    "Place",
    "init_printing",
    "law_markdown",
    "model_markdown",
    "plot_discovery",
    "plot_law",
    "posterior_markdown",
    "require_plots",
]
