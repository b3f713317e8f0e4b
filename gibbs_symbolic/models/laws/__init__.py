"""The laws that models and posteriors return."""
