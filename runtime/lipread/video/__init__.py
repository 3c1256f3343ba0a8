"""Files and cameras, as timestamped frames."""
