"""How much a reader takes on, so that no file costs more than its size suggests."""

MAX_SOURCE_BYTES = 50 * 1024 * 1024
MAX_WARNINGS = 20  # for one file; the rest are counted
SAMPLE_LINES = 2000  # how far into a file detection looks
