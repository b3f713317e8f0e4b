"""The formulas of the models, as SymPy expressions: the general derivation, and what a family adds to it."""
