"""Functions that run in the service's worker processes. Nothing here imports FastAPI."""
