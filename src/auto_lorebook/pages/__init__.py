"""Markdown views of the canon."""
