"""Latent semantic indexing: learn a semantic space from your own documents and put it to work."""

import lazy_loader

__version__ = "0.1.0"

# Each name is imported on first use, so that a search does not wait for SciPy or scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
