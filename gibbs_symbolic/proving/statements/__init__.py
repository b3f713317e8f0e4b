"""SymPy in and SymPy out: a claim, its domain, and its form in a certificate."""
