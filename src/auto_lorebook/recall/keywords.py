"""Whether an entity's keywords fire on a chat: whole words in any script, or a `/regex/`."""

import re
import time
import unicodedata
from collections.abc import Sequence

from auto_lorebook.lore.entity import Activation
from auto_lorebook.lore.macros import CHARACTER, USER, filled
from auto_lorebook.lore.names import LETTER, REGEX_KEY
from auto_lorebook.recall.messages import labelled, sides
from auto_lorebook.recall.variants import respelled, unaccented

REGEX_SECONDS = 0.1
# All the slow patterns in a book must not add up to a long wait either.
ALL_REGEX_SECONDS = 2.0
_SLOW = 0.01
# In a shorter word, an accent is too often all that tells it from another.
_ACCENTS_OPTIONAL_FROM = 4

_LETTER = re.compile(LETTER)
_HANGUL = re.compile("[\uac00-\ud7af]")
_HEBREW_OR_ARABIC = re.compile("[\u05d0-\u06ff]")


def _flat(text: str, case_sensitive: bool, accents: bool) -> str:
    text = " ".join(respelled(text).split())
    text = text if accents else unaccented(text)
    return text if case_sensitive else text.casefold()


class KeywordScanner:
    """Scans the last `depth` of some messages, or as many as an entity asks for."""

    def __init__(self, messages: Sequence[str], depth: int, warnings: dict[str, None]) -> None:
        self._messages, self._depth, self._warnings = messages, depth, warnings
        self._user, self._character = sides(messages)
        self._texts: dict[int, str] = {}
        self._flattened: dict[tuple[int, bool, bool], str] = {}
        self._regex_time = 0.0

    def text(self, depth: int) -> str:
        if depth not in self._texts:
            self._texts[depth] = "\n".join(map(labelled, self._last(depth)))
        return self._texts[depth]

    def _last(self, depth: int) -> Sequence[str]:
        return self._messages[-depth:] if depth else []

    def fires(
        self, keywords: list[str], settings: Activation, from_a_book: bool
    ) -> tuple[str | None, bool]:
        """The first keyword found, and whether the secondary keys let it through."""
        found = next((key for key in keywords if self._has(key, settings, from_a_book)), None)
        if found is None or not settings.secondary:
            return found, True
        hits = [self._has(key, settings, from_a_book) for key in settings.secondary]
        passes = {"and_any": any(hits), "and_all": all(hits), "not_any": not any(hits)}
        return found, passes.get(settings.logic, not all(hits))

    def _has(self, key: str, settings: Activation, from_a_book: bool) -> bool:
        key = key.strip()
        if "{{" in key or "<" in key:
            key = filled(filled(key, USER, self._user), CHARACTER, self._character)
        depth = self._depth if settings.scan_depth is None else settings.scan_depth
        depth = min(depth, len(self._messages))
        if (pattern := REGEX_KEY.fullmatch(key)) and (
            found := self._regex(pattern[1], pattern[2], depth)
        ) is not None:
            return found
        is_ascii = key.isascii() and self.text(depth).isascii()
        for accents in (True,) if is_ascii or len(key) < _ACCENTS_OPTIONAL_FROM else (True, False):
            form = depth, settings.case_sensitive, accents
            if form not in self._flattened:
                self._flattened[form] = _flat(self.text(depth), *form[1:])
            text, word = self._flattened[form], _flat(key, *form[1:])
            at = text.find(word) if word else -1
            while at >= 0:
                if not settings.whole_words or _stands_alone(text, at, at + len(word), from_a_book):
                    return True
                at = text.find(word, at + 1)
        return False

    def _subject(self, source: str, depth: int) -> str:
        """A pattern that looks for SillyTavern's mark before a message gets its layout too."""
        if re.search(r"\\x01|\\u0001|\\cA", source):
            said = (labelled(message, self._user) for message in reversed(self._last(depth)))
            text = "\n".join(f"\x01{message}" for message in said)
        else:
            text = self.text(depth)
        return unicodedata.normalize("NFC", text).replace("’", "'")

    def _regex(self, source: str, flags: str, depth: int) -> bool | None:
        """None if it is no pattern after all."""
        import regex

        from auto_lorebook.recall.patterns import TooLargeError, compiled

        began = time.perf_counter()
        found: bool | None = False
        try:
            if self._regex_time > ALL_REGEX_SECONDS:
                raise TimeoutError
            pattern = compiled(source.replace("’", "'"), flags)
            return bool(pattern.search(self._subject(source, depth), timeout=REGEX_SECONDS))
        except TimeoutError:
            fault = "took too long, and did not fire"
        except TooLargeError:
            fault = "repeats too much, and did not fire. Lower its counts"
        except (regex.error, RecursionError, ValueError, OverflowError) as error:
            fault, found = f"is not a valid pattern ({error})", None
        finally:
            if (taken := time.perf_counter() - began) > _SLOW:
                self._regex_time += taken
        self._warnings[f"The keyword /{source}/{flags} {fault}."] = None
        return found


def _stands_alone(text: str, start: int, end: int, from_a_book: bool) -> bool:
    """An edge matters only where the key has a letter, so `C++` and `北京` match anywhere."""
    before = bool(start and _LETTER.match(text, start) and _LETTER.match(text, start - 1))
    after = bool(_LETTER.match(text, end - 1) and _LETTER.match(text, end))
    if from_a_book:
        # SillyTavern lets a phrase run on, and takes only ASCII for letters. Authors count on that
        # for plurals, for case endings, and for the prefixes of Hebrew and Arabic.
        after = after and " " not in text[start:end] and text[end].isascii()
        before = before and not _HEBREW_OR_ARABIC.match(text, start)
    # Korean joins its particles to the name.
    return not before and (not after or bool(_HANGUL.match(text, end)))
