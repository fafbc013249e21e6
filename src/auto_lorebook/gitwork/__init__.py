"""Working with git: merging the wiki's files, and committing what a command changed."""
