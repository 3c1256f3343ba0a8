"""The `lipread-train` command."""
