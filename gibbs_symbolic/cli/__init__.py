"""The ``gibbs`` command. Each subcommand is the function of its own name in the module of its own name."""

import gc
from importlib import import_module
from typing import Any

import click

import gibbs_symbolic as gs
from gibbs_symbolic.cli.exits import Exit, Failure

# The summaries are here so that `gibbs --help` imports no subcommand, and so no SymPy.
COMMANDS: dict[str, str] = {
    "verify": "Verify the equations of the two papers, or a file of your own.",
    "prove": "Prove or refute an identity, or check a certificate.",
    "lookup": "Print an exact value or a law of a model.",
    "predict": "Predict the new species in a further sample, from a file of counts.",
    "evaluate": "Print the exact value of your own formula.",
}
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        """Run the subcommand. This is the one place where errors become a message and an exit code."""
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except (KeyboardInterrupt, click.Abort):
            raise Failure("interrupted", Exit.INTERRUPTED) from None
        except Exception as error:
            if ctx.params["traceback"]:
                raise
            raise Failure.from_error(error) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="gibbs_symbolic")
@click.option("--traceback", is_flag=True, help="Show where in the code an error arose.")
@click.option("--size-limit", metavar="DIGITS", help="Allow exact work on numbers of so many digits in all: 1e10.")
@click.pass_context
def main(ctx: click.Context, traceback: bool, size_limit: str | None) -> None:
    """Exact values, proofs and predictions for Gibbs-type random partitions."""
    if size_limit is not None:
        ctx.with_resource(gs.size_limit(size_limit))


def run() -> None:
    """The entry point of the command, where the process is our own."""
    # Loading SymPy makes many objects and no garbage. Searching them, as they are made and again at exit, would
    # take a fifth of a small lookup's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        main(prog_name="gibbs")
    finally:
        gc.freeze()
