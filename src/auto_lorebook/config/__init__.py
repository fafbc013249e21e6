"""Per-user state: the registry of wikis, options and keys."""
