"""Picks what is worth proposing about each name."""
