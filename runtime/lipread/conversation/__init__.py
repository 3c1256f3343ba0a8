"""Listening: from a source, through the reader, to the outputs."""
