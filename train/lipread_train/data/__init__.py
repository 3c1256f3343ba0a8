"""From the files that people have to labelled mouth crops."""
