"""The methods that propose steps, one to a file. `proving/strategy.py` says in which order they are tried."""
