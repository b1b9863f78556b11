"""One module per group of HTTP routes, each with a `router`."""
