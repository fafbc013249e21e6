"""Finds the names in a source, and joins them to the wiki's."""
