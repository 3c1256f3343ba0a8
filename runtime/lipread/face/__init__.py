"""From frames to steady, level mouth crops."""
