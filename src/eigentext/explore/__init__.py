"""Exploring a collection: its entities and their links, senses, and variants of names."""
