"""From tokens to SymPy: the grammar gives a tree, ambiguous trees are refused, and the reader gives the meaning."""
