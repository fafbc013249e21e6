"""Ways of writing one word that a key should not tell apart."""

import re
import unicodedata

from auto_lorebook.lore.names import ACCENT

_ALIKE = str.maketrans(
    dict.fromkeys("’‘ʼ`", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‒–−", "-")
    | dict.fromkeys("\u0623\u0625\u0622", "\u0627")  # alef, with a hamza or without
    | {"\u06cc": "\u064a", "\u06a9": "\u0643"}  # Persian and Arabic keyboards' yeh and kaf
    | {"ё": "е", "Ё": "Е", "İ": "I", "·": "・"}
)
# Soft hyphens, characters of no width, Arabic and Hebrew vowel points, and Russian stress marks.
_OPTIONAL = re.compile(
    "[\u00ad\u200b-\u200f\u2060\ufe0f\u0640\u064b-\u0652\u0591-\u05bd\u05c1\u05c2]"
    "|(?<=[\u0400-\u04ff])\u0301"
)
_STROKED = str.maketrans("łŁøØđĐı", "lLoOdDi")


def respelled(text: str) -> str:
    """In one width and one spelling."""
    if text.isascii():
        return text
    # NFKC would join the letters of "™" to the word before it.
    plain = unicodedata.normalize("NFKC", text.replace("™", " ").replace("´", "'"))
    return _OPTIONAL.sub("", plain).translate(_ALIKE)


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    bare = ACCENT.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def name_starts(said: set[str]) -> set[str]:
    """Words that a name may start with, where the index would not find it by those `said`."""
    starts: set[str] = set()
    for word in (word for word in said if len(word) < 40):
        if "\uac00" <= word[0] <= "\ud7af":  # Korean joins its particles to the name
            starts |= {word[:size] for size in range(2, len(word))}
        elif "\u0400" <= word[0] <= "\u04ff":
            dotted = (f"{word[:at]}ё{word[at + 1 :]}" for at, c in enumerate(word) if c == "е")
            starts |= {word, *dotted}
    return starts
