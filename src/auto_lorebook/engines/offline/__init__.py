"""The engine that needs no model: word lists, word frequencies and patterns."""
