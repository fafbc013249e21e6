"""From a file's bytes to turns."""
