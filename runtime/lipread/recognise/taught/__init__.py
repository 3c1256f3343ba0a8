"""Match an utterance to taught takes: register, describe, whiten, align, then decide."""
