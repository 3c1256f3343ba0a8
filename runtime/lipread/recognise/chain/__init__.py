"""Several words in one utterance."""
