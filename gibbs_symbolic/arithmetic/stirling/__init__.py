"""Stirling numbers: exact (`generalized`), as balls (`enclosed`), as polynomials (`symbolic`), and `second_kind`."""
