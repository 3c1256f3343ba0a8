"""Train the encoder that taught words are matched with, and fit the decision."""
