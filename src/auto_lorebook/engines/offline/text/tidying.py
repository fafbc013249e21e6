"""Turns a quote into a claim's text by taking words away, and never by adding one."""

import re

from auto_lorebook.engines.offline.text.lexicon import Lexicon
from auto_lorebook.lore.names import word_spans, words

_STAGE_DIRECTION = re.compile(r"[(\[](?:[a-z-]+ ){0,2}[a-z-]*(?:s|ing|ter|sound|ible|music)[)\]] ?")
_HEDGE = re.compile(r", (?:you know|like|I mean|sort of|kind of),", re.IGNORECASE)
_STUTTER = re.compile(
    r"\b(a|an|the|on|in|of|to|and|is|was|it|he|she|they|I)(?:(?:,|--)? \1\b(?!['’]))+", re.I
)
_SPEECH_TAG = re.compile(r'^(?:And |Then )?(?:[Hh]e|[Ss]he) (?:says|goes)[,:] (?=["“])')
_MARKUP = re.compile(r"\*+|`|^\s*(?:[-+>]|#+|\d+\.)\s+|\[\[(?:[^\]|]*\|)?|\]\]")
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()\s]+\)")
_SOUND = re.compile(r"(?:, )?(?<![\w'’-])([a-z]+|^[A-Z][a-z]*)(?![\w'’-])")
_GAP = "\0"


def tidy(quote: str, lexicon: Lexicon) -> str:
    text = _MARKUP.sub("", _LINK.sub(r"\1", quote))
    text = _HEDGE.sub("", _STAGE_DIRECTION.sub("", text))
    text = _SOUND.sub(lambda found: _GAP if _is_filler(found[1], lexicon) else found[0], text)
    text = re.sub(f"{_GAP},?", "", text)
    text = _SPEECH_TAG.sub("", _STUTTER.sub(r"\1", " ".join(text.split())))
    text = _without_openers(_without_stray_quotes(text), lexicon).strip(" ,;:-")
    return text[:1].upper() + text[1:] if text else quote


def _is_filler(word: str, lexicon: Lexicon) -> bool:
    return word.lower() in lexicon.fillers


def _without_stray_quotes(text: str) -> str:
    """Drops the marks around a whole speech, and closes a quotation that the passage cuts short."""
    marks = [at for at, letter in enumerate(text) if letter in '"“”']
    if marks == [0, len(text) - 1]:
        return text[1:-1]
    if len(marks) % 2 == 0:
        return text
    if text[marks[-1] - 1 : marks[-1]] == " ":
        return text + ('"' if text[marks[-1]] == '"' else "”")
    return re.sub('["“”]', "", text)


def _without_openers(text: str, lexicon: Lexicon) -> str:
    parts, spans = words(text), word_spans(text)
    at = 0
    while (size := lexicon.openers.size_at(parts, at)) and at + size < len(parts):
        gap = text[spans[at + size - 1][1] : spans[at + size][0]]
        # "Well water" and "So many" need their first word.
        if not gap.startswith((",", ".", ":")) and not (gap == " " and parts[at] in _BARE_OPENERS):
            break
        at += size
    if not at:
        return text
    return _without_stray_quotes(text[spans[at - 1][1] :].lstrip(" ,.:"))


_BARE_OPENERS = frozenset({"and", "but", "so", "okay", "yeah", "oh", "alright", "anyway"})


def with_name(text: str, name: str) -> str:
    """Puts a name from earlier in the quote in place of "He", or else before the text."""
    name = name[:1].upper() + name[1:]
    pronoun = re.match(r"(?:He|She|It|They)(?= )", text)
    return name + text[pronoun.end() :] if pronoun else f"{name}: {text}"


def finished(text: str) -> str:
    """Closes a sentence whose end was trimmed."""
    return text if text.rstrip('"”')[-1:] in ".!?" else f"{text}."
