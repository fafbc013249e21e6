"""Conversations with a narrator or a character, and what each of them remembers."""
