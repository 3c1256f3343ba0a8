"""The `lipread` command."""
