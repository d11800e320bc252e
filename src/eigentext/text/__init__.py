"""From text to terms to counts."""
