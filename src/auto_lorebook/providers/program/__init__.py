"""A model reached through a program of the user's own."""
