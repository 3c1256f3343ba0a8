"""Speed and memory, as Markdown tables. See docs/speed.md."""
