"""From an utterance to a reading: the word network, and the matcher of taught words."""
