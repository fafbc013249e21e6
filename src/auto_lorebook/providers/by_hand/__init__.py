"""A model that is reached by carrying each prompt to it, and its reply back."""
