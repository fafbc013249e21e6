"""One open wiki: everything that is read from it, and the one way to write to it."""
