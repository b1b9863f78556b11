"""Rated sets, and the fitting and evaluation of models. No measurement imports this."""
