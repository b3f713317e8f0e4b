"""Plots, what a notebook shows, and verdicts as JSON. Models hand themselves in, so nothing here imports them."""

from .notebook import init_printing, law_markdown, model_markdown, posterior_markdown
from .plots import Place, plot_discovery, plot_law, require_plots
from .records import verdict_record

__all__ = [
    "Place",
    "init_printing",
    "law_markdown",
    "model_markdown",
    "plot_discovery",
    "plot_law",
    "posterior_markdown",
    "require_plots",
    "verdict_record",
]
