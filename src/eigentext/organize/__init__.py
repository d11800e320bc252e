"""Putting a collection in order: categories, review, clusters, duplicates and threads."""
