"""How much a reader takes on, so that no file costs more than its size suggests."""

MEGABYTE = 1024 * 1024
MAX_SOURCE_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 100 * MEGABYTE  # the text parts of a DOCX, or the pages of a PDF
MAX_PAGE_BYTES = 10 * MEGABYTE  # one PDF page, unpacked and without its images
MAX_PAGES = 5000
MAX_DEPTH = 200  # of JSON, HTML and XML
MAX_WARNINGS = 20  # for one file; the rest are counted
SAMPLE_LINES = 2000  # how far into a file detection looks

TOO_LARGE = f"the file is over the limit of {MAX_SOURCE_BYTES // MEGABYTE} MB. Split it into parts."
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep, which is over the limit."
UNPACKS_TOO_LARGE = (
    f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB. "
    "Split it, or save it as text."
)
