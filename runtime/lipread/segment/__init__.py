"""Find speech: from mouths to an utterance, or the reason that a movement was none."""
