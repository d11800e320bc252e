"""An adapter for each format. Each takes a stream and a `Part`, and yields what it finds."""
