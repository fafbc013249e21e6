"""One module for each format, loaded when `detect` first asks for it."""
