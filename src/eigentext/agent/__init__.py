"""The Model Context Protocol server, through which assistants read a collection."""
