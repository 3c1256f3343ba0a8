"""From labelled mouth crops to a bundle."""
