"""Says so when a file may hold speakers that its reader did not find."""

import re
from collections import Counter
from collections.abc import Sequence

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.limits import SAMPLE_LINES

_WITHOUT_SPEAKERS = "text markdown html docx pdf pdf-mended csv csv-secrets panel".split()
_STAMPED = re.compile(r".{0,50}?(?<![\d:])\d\d?:[0-5]\d(?!\d)|<[^<>]{1,30}> ")
# A name and what sets it off from the words, or a name alone.
_OPENING = re.compile(r"([^\W\d][\w .'’-]{1,30}?)(?: ?(?:>|»|\||—|–| - |says:)|$)")
_FEWEST = 4


def missed_speakers(format: str, turns: Sequence[Turn]) -> str | None:
    if format.removesuffix("-secrets") == "json":
        return (
            "this was read as bare data, with no speakers or times. If it is a conversation, give "
            'each speech the keys "speaker" and "text". If it is a lorebook, use `import`. '
            "--format json reads it without this warning."
        )
    if format in _WITHOUT_SPEAKERS and _looks_spoken(turns[:SAMPLE_LINES]):
        remedy = "Save it as text with `Name: words` on each line"
        if format.startswith("csv"):
            remedy = "Call its columns `speaker` and `text`"
        return (
            f"this looks like a conversation, but no speaker was found. {remedy}, "
            f"or give --format {format} to read it as it is."
        )
    return None


def _looks_spoken(turns: Sequence[Turn]) -> bool:
    if any(turn.speaker for turn in turns):
        return False
    texts = [turn.text for turn in turns if not turn.heading]
    stamped = sum(bool(_STAMPED.match(text)) for text in texts)
    names = Counter(found[1] for found in map(_OPENING.match, texts) if found)
    regulars = [count for _, count in names.most_common(8) if count > 1]
    signs = max(stamped, sum(regulars) if len(regulars) > 1 else 0)
    return signs >= _FEWEST and signs * 3 >= len(texts)
