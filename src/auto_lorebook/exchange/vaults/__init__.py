"""Brings in a folder of Markdown notes, such as an Obsidian vault, with its writing whole."""
