"""Checks a sentence that a model wrote against the texts that it cites. It compares words only."""

import re
from collections.abc import Collection, Sequence

from auto_lorebook.lore.names import words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import key_words, particulars, sentences

UNSURE = ("hearsay", "speculation")

_HEDGE = re.compile(
    r"\b(said|says?|rumou?r\w*|reported\w*|reputed\w*|alleged\w*|supposed\w*|according to|claim\w*"
    r"|believ\w+|thought to|suspect\w*|speculat\w+|guess\w*|legend|may|might|perhaps|possibly)\b",
    re.IGNORECASE,
)


def check_numbers(text: str, cited: Sequence[int], given: int) -> None:
    if not cited or not all(1 <= number <= given for number in cited):
        raise ValueError(f'"{text}" must cite numbers from 1 to {given}')


def check_support(text: str, grounds: str, names: Sequence[str], share: float) -> None:
    """`names` are those in `text` that capitals alone would not show. `share` of its other key
    words must be in `grounds`, since naming the right person is no support for what is said."""
    known, said = key_words(grounds), key_words(text)
    for particular in (*particulars(text), *names):
        exact = set(words(particular)) <= set(words(grounds))
        if not exact and (particular.isdecimal() or not key_words(particular) <= known):
            raise ValueError(f'what "{text}" cites does not give "{particular}"')
    claimed = (said - key_words(" ".join(names))) or said
    if not claimed or len(claimed & known) < share * len(claimed):
        raise ValueError(f'what "{text}" cites does not say it; keep to its words')


def hedged(text: str, statuses: Collection[str]) -> str:
    is_bare = any(status in UNSURE for status in statuses) and not _HEDGE.search(text)
    return f"Unconfirmed: {text}" if is_bare else text


def supported_sentences(text: str, known: set[str]) -> str:
    """`text`, less each sentence with a name outside these key words: a model may know more."""
    kept = (
        sentence
        for sentence in sentences(one_line(text))
        if all(name.isdecimal() or key_words(name) <= known for name in particulars(sentence))
    )
    return "".join(kept).strip()
