"""Other tools' vectors and counts, in and out."""
