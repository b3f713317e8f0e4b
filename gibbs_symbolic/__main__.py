"""``python -m gibbs_symbolic`` is the ``gibbs`` command."""

from gibbs_symbolic.cli import run

if __name__ == "__main__":
    run()
