"""A collection on disk: the catalogue, the segments and the folder around them."""
