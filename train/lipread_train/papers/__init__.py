"""The systems of the two papers: the first one's presets and rivals, and the classical reader."""
