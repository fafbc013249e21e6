"""Asking a model, by whichever transport reaches it."""
