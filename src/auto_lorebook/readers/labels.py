"""Tells a speaker's `Name:` from any other words before a colon, judging by the whole file."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_LABEL = re.compile(r"(?:[-–—] ?)?([^:：]{1,80})(?:：|:(?!//|\\)(?!(?<=\d:)\d))")
# How whisper.cpp marks the two sides of a stereo recording.
_DIARISED = re.compile(r"\((speaker \d{1,2})\)|\(speaker \?\)", re.IGNORECASE)
_NAME = re.compile(r"[^\s\"“”!?;=<>{}|\[\]*#.,(][^\"“”!?;=<>{}|\[\]*]*")
_TOGETHER = re.compile(r" ?[&,/+] ?| and ", re.IGNORECASE)
_NOT_SPEAKERS = re.compile(
    r"(?:ac|age|alignment|answer|attendees|author|cast|chapter|class|date|day|description|duration"
    r"|edit|episode|example|gold|hp|items?|level|links?|location|loot|nb|notes?|npcs?|participants"
    r"|players|population|present|ps|quests?|race|recap|remember|rewards?|scene|session|setting"
    r"|source|status|step|subject|summary|tags|time|title|todo|treasure|type|update|url|warning"
    r"|weather|xp"
    r"|(?:melee|ranged)(?: \w+){0,3} attack(?: roll)?|hit|trigger|effect|success|failure)(?: \d+)?"
)


class Labelled(NamedTuple):
    label: str
    words: str


def split_label(text: str) -> Labelled | None:
    """What stands before a collapsed line's first colon, if it has the shape of a name."""
    found = _LABEL.match(text) if ":" in text or "：" in text else None
    if not found:
        return None
    label, words = found[1].strip(), text[found.end() :]
    if label.startswith(("**", "__")):
        words = words if label.endswith(label[:2]) else words.removeprefix(label[:2])
        label = label.replace(label[:2], "")
    if label.startswith("[") and label.endswith("]"):
        label = label[1:-1]
    label = label.strip()
    return Labelled(label, words.strip()) if _could_be_name(label) else None


@lru_cache(maxsize=1024)
def _could_be_name(label: str) -> bool:
    return (
        bool(_NAME.fullmatch(label))
        and any(map(str.isalpha, label))
        and all(len(name.split()) <= 4 for name in _names(label))
        and not _NOT_SPEAKERS.fullmatch(label.casefold())
    )


def _names(label: str) -> list[str]:
    """The people in `LAURA & SAM` or `Mira (whispering)`."""
    return _TOGETHER.split(label.partition("(")[0].strip())


def _is_capitalised(label: str) -> bool:
    words = [name.split() for name in _names(label)]
    return all(name and not name[0][0].islower() and not name[-1][0].islower() for name in words)


def _recurs(label: str, count: int) -> bool:
    # A phrase such as "he says" comes before a colon now and then by chance.
    return count > (1 if _is_capitalised(label) or " " not in label else 4)


class SpeakerLabels:
    """The speakers of one file."""

    def __init__(self, texts: Iterable[str], *, always_named: bool = False) -> None:
        self._always_named = always_named
        labelled = [found for found in map(split_label, texts) if found]
        self._usual: dict[str, str] = {}
        for label, _ in Counter(found.label for found in labelled).most_common():
            self._usual.setdefault(label.casefold(), label)
        counts = Counter(found.label.casefold() for found in labelled)
        self.regulars = {key for key, count in counts.items() if _recurs(self._usual[key], count)}
        # `GM` is in capitals whatever the style of the file.
        styled = [self._usual[key] for key in self.regulars if len(key) > 2]
        self._in_capitals = bool(styled) and all(map(str.isupper, styled))
        self._in_lower_case = any(self._usual[key].islower() for key in self.regulars)
        speeches = [found.words for found in labelled if self.is_regular(found.label)]
        self._in_sentences = sum(words[:1].islower() for words in speeches) * 5 < len(speeches)

    def split(self, text: str) -> Labelled | None:
        """The speaker and their words, if the line opens with one. An unknown one is empty."""
        if side := _DIARISED.match(text):
            return Labelled(side[1] or "", text[side.end() :].strip())
        found = split_label(text)
        if not found or not self._speaks(*found):
            return None
        return Labelled(self._usual.get(found.label.casefold(), found.label), found.words)

    def is_regular(self, label: str) -> bool:
        return label.casefold() in self.regulars

    def _speaks(self, label: str, words: str) -> bool:
        if self.is_regular(label) or all(map(self.is_regular, _names(label))):
            return True
        # A label seen once is a guest only if it is written as the regulars' are.
        if self._in_capitals:
            return label.partition("(")[0].replace(" and ", " ").isupper()
        if self._in_sentences and words[:1].islower() and not label.isupper():
            return False  # "Listen: it hums."
        in_style = _is_capitalised(label) or (self._in_lower_case and " " not in label)
        return in_style or self._always_named
