"""The families of models: one file declares each, and the rest are their helpers."""
