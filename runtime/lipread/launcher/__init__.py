"""Start at boot, and find out why it does not work."""
