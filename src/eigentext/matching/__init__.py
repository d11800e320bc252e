"""Matching texts to people: experts, affinities and reviewer assignment."""
