from click.testing import CliRunner

from gibbs_symbolic.cli import main


def gibbs(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
