"""The page and the HTTP API of `lipread serve`."""
