"""The semantic space: weighting, training, and its file."""
