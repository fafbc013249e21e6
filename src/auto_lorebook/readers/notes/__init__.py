"""A person's own Markdown: its blocks, its links and its secrets."""
