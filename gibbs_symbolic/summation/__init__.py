"""Summation algorithms on formal terms. They propose; only the checker's rules prove."""
