"""Train the chain network, which names the place in a word that each frame shows."""
