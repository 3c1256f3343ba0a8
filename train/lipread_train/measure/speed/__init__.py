"""Speed and memory, as Markdown tables: `python -m lipread_train.measure.speed`. See docs/speed.md."""
