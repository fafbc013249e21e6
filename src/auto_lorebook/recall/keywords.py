"""Whether an entity's keywords fire on a text: whole words in any script, or a `/regex/`."""

import re
import time
import unicodedata

from auto_lorebook.lore.entity import Activation
from auto_lorebook.lore.names import LETTER, REGEX_KEY, words

REGEX_SECONDS = 0.1
# All the slow patterns in a book must not add up to a long wait either.
ALL_REGEX_SECONDS = 2.0

_LETTER = re.compile(LETTER)
_HANGUL = re.compile("[\uac00-\ud7af]")


def _normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split(" "))


class KeywordScanner:
    def __init__(self, text: str, warnings: dict[str, None]) -> None:
        self._text = _normal(text)
        self._flat = " ".join(self._text.split())
        self._folded = self._flat.casefold()
        self.words = set(words(text))
        self._warnings = warnings
        self._regex_time = 0.0

    def fires(self, keywords: list[str], settings: Activation) -> tuple[str | None, bool]:
        """The first keyword found, and whether the secondary keys let it through."""
        found = next((key for key in keywords if self._has(key, settings)), None)
        if found is None or not settings.secondary:
            return found, True
        hits = [self._has(key, settings) for key in settings.secondary]
        passes = {"and_any": any(hits), "and_all": all(hits), "not_any": not any(hits)}
        return found, passes.get(settings.logic, not all(hits))

    def _has(self, key: str, settings: Activation) -> bool:
        if (pattern := REGEX_KEY.fullmatch(key.strip())) and (
            found := self._regex(*pattern.groups())
        ) is not None:
            return found
        key, text = " ".join(_normal(key).split()), self._flat
        if not settings.case_sensitive:
            key, text = key.casefold(), self._folded
        at = text.find(key) if key else -1
        while at >= 0 and settings.whole_words and not _stands_alone(text, at, at + len(key)):
            at = text.find(key, at + 1)
        return at >= 0

    def _regex(self, source: str, flags: str) -> bool | None:
        """None if it is no pattern after all."""
        import regex

        known = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
        began = time.perf_counter()
        try:
            if self._regex_time > ALL_REGEX_SECONDS or re.search(r"\{\d*,?\d{5,}", source):
                raise TimeoutError  # a huge count would take its time in compiling
            options = sum(known.get(flag, 0) for flag in set(flags))
            return bool(regex.search(source, self._text, options, timeout=REGEX_SECONDS))
        except TimeoutError:
            self._regex_time += time.perf_counter() - began
            self._warnings[f"The keyword /{source}/{flags} took too long, and did not fire."] = None
            return False
        except (regex.error, RecursionError) as error:
            self._warnings[f"The keyword /{source}/{flags} is not a valid pattern ({error})."] = (
                None
            )
            return None


def _stands_alone(text: str, start: int, end: int) -> bool:
    """An edge matters only where the key has a letter, so `C++` and `北京` match anywhere."""
    before = start and _LETTER.match(text, start) and _LETTER.match(text, start - 1)
    after = _LETTER.match(text, end - 1) and _LETTER.match(text, end)
    # Korean joins its particles to the name.
    return not before and (not after or bool(_HANGUL.match(text, end)))
