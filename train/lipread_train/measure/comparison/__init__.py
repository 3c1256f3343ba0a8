"""Both papers' systems and lipread's default, trained and measured on the same clips."""
