"""Fit the judge of speech, on streams staged from real sentences and drawn things."""
