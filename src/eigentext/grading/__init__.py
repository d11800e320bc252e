"""Comparing and assessing texts: essays, short answers, summaries and reading."""
