"""Every published figure. Each measurement runs with `python -m`."""
