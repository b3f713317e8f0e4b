"""A certificate's proof in sentences and equations. Start at `narration.py`."""
