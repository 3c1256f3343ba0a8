"""Speed and memory, as Markdown tables: `python -m tests.benchmarks`. See docs/speed.md."""
