"""Building blocks that know nothing of text or of LSI."""
