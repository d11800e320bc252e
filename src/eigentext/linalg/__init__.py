"""Sparse and dense products, the truncated SVD, and top-k selection."""
