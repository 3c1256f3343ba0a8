"""From mouth crops to readings."""
