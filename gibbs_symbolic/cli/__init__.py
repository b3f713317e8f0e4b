"""The ``gibbs`` command. Each subcommand is a function in a module, and both have its name."""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from traceback import format_exc
from typing import Any

import click

import gibbs_symbolic as gs

from .exits import Exit, Failure
from .output import plain_output, printable

# The summaries are here so that `gibbs --help` imports no subcommand, and so no SymPy.
COMMANDS: dict[str, str] = {
    "verify": "Verify the equations of the two papers, or a file of your own.",
    "prove": "Prove or refute an identity, or check a certificate.",
    "derive": "Derive the formula of a probability or a moment in a model.",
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
            with plain_output():
                return super().invoke(ctx)
        except click.exceptions.Exit:
            raise
        except click.ClickException as error:
            error.message = printable(error.message)  # type: ignore[misc]
            raise
        except (KeyboardInterrupt, click.Abort):
            raise Failure("interrupted", Exit.INTERRUPTED) from None
        except Exception as error:
            if ctx.params["traceback"]:
                click.echo(printable(format_exc()), err=True)
            raise Failure.from_error(error) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="gibbs_symbolic")
@click.option("--traceback", is_flag=True, help="Show where in the code an error arose.")
@click.option("--size-limit", metavar="DIGITS", help="Allow exact work on numbers of so many digits in all: 1e10.")
@click.pass_context
def main(ctx: click.Context, traceback: bool, size_limit: str | None) -> None:
    """Exact values, proofs and predictions for Gibbs-type random partitions."""
    if size_limit is not None:
        from .options import count_of  # which loads SymPy

        ctx.with_resource(gs.size_limit(count_of(size_limit)))


def run() -> None:
    """The entry point of the command, which has the process to itself."""
    # Loading SymPy makes many objects and no garbage. Searching them, as they are made and again at exit, would
    # take a fifth of a small lookup's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Python's own handler of Ctrl-C waits for a call into GMP or FLINT to return, and the system's does not.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGPIPE"):  # click would turn a closed pipe into the exit code 1, which means refuted
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        main(prog_name="gibbs")
    except OSError as error:  # the help, or a message, could not be written
        with suppress(OSError):
            Failure.from_error(error).show()
        sys.exit(Exit.BAD_INPUT)
    finally:
        gc.freeze()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            try:
                stream.flush()
            except OSError:  # it is reported already, and Python would try again at exit and change the exit code
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
