"""Guessing closed forms and recurrences. A guess counts only once the search has proved it."""
