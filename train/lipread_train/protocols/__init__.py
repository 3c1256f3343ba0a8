"""The measurements behind docs/results.md. Each module runs with `python -m`."""
