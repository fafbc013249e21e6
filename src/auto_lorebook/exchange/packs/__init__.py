"""Lorepacks: a whole wiki in one zip."""
