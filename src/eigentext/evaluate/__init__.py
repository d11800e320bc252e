"""Measuring search and spaces against the user's own judgments, and tuning to them."""
