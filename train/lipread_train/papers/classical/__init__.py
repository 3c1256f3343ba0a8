"""The second paper's reader: skin colour, SURF and HOG points, and a small sigmoid network."""
