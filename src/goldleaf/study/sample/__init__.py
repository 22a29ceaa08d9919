"""Which rows people are asked to read."""
