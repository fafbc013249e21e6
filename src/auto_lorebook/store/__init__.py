"""A wiki's files: YAML in and out, the lock and the journal."""
