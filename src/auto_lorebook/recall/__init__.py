"""Getting lore out: search, and context for a model. Everything here reads through a `Canon`."""
