"""Rigorous numerical methods that the evaluator, the quantiles and the models share."""
