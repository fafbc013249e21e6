"""What a model is told besides the transcript. It grows with the window, not with the wiki."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from auto_lorebook.engines.llm import fenced
from auto_lorebook.engines.protocol import Assignment
from auto_lorebook.lore.names import NameFinder, name_key, words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.source import Speaker

MAX_KNOWN = 80
MAX_NEAR_NAMES = 15
# A word that is part of more names than this does not point to any of them.
_SHARED_BY = 3
_CAPITALISED = re.compile(r"\b[^\W\da-z_][^\W\d_]{2,}")


def background(assignment: Assignment) -> str:
    """The part that is the same for every window."""
    context, source = assignment.context, assignment.source
    world = [context.setting.name, context.setting.description]
    world += [*context.naming_conventions, *context.interpretation_defaults]
    about = {
        "Title": source.title,
        "Kind": source.context.source_nature,
        "Point of view": source.context.perspective,
        "Notes": source.context.notes,
    }
    request = []
    if assignment.focus:
        request.append(f"List only claims about this topic, and be thorough: {assignment.focus}")
    if assignment.hint:
        request.append(f"Advice from the wiki's owner: {assignment.hint}")
    return "".join(
        [
            fenced("setting", [text.strip() for text in world if text]),
            fenced("source", [f"{name}: {one_line(text)}" for name, text in about.items() if text]),
            fenced("speakers", list(dict.fromkeys(map(_who, assignment.speakers)))),
            fenced("party", assignment.standing.party),
            fenced("open_threads", assignment.standing.threads),
            fenced("request", request),
        ]
    )


def _who(speaker: Speaker) -> str:
    names = " is ".join(dict.fromkeys(filter(None, [speaker.label, speaker.name])))
    role = f" ({speaker.role})" if speaker.role else ""
    return names + role + (f", who plays {speaker.character}" if speaker.character else "")


class Glossary:
    """Picks out the known entities that a window mentions or nearly mentions."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._finder = NameFinder()
        self._by_word: dict[str, set[int]] = {}
        for number, known in enumerate(assignment.known):
            for spelling in (known.name, *known.aliases):
                self._finder.add(spelling, str(number))
                # A thread's title is made up, so nobody says a part of it.
                for word in name_key(spelling).split() if known.category != "threads" else ():
                    self._by_word.setdefault(word, set()).add(number)
        self._name_words = [w for w, who in self._by_word.items() if len(who) <= _SHARED_BY]

    def for_window(self, text: str, players: Sequence[str]) -> str:
        known = self._assignment.known
        rows: dict[int, str] = {}
        settled: set[str] = set()
        searched = "\n".join([text, *players])
        # Captions without capitals would otherwise hide every one-word name.
        searched = searched if _has_capitals(text) else searched.title()
        for start, end, target in self._finder.find(searched):
            said, name = searched[start:end], known[int(target)]
            settled.update(words(said))
            alias = "" if name_key(said) == name_key(name.name) else f", called {said}"
            now = self._assignment.standing.now.get(name.name)
            row = f"{name.name} ({name.category}){alias}"
            rows.setdefault(int(target), f"{row}; {now}" if now else row)
        near = [(n, word) for n, word in self._near(text) if n not in rows and word not in settled]
        for number, word in near[:MAX_NEAR_NAMES]:
            name = known[number]
            rows.setdefault(number, f'{name.name} ({name.category}), perhaps "{word}" here')
        mended = [f"{w} → {right}" for w, right in self._assignment.corrections if right in text]
        return fenced("known", list(rows.values())[:MAX_KNOWN]) + fenced(
            "corrected_already", mended
        )

    def _near(self, text: str) -> list[tuple[int, str]]:
        """Entities with a word in their name that is, or resembles, a name-like word here."""
        scored: list[tuple[float, int, str]] = []
        for word in _name_like(text) if self._name_words else ():
            for match, score, _ in process.extract(
                word,
                self._name_words,
                scorer=fuzz.ratio,
                score_cutoff=80 if word[4:] else 100,
                limit=2,
            ):
                scored += [(-score, number, word) for number in self._by_word[match]]
        return [(number, word) for _, number, word in sorted(scored)]


def _has_capitals(text: str) -> bool:
    spoken = re.sub(r"(?m)^\[\d+\] (?:[^:\n]{1,40}: )?", "", text)
    return len(_CAPITALISED.findall(spoken)) * 200 > len(spoken.split())


def _name_like(text: str) -> list[str]:
    """Words that are always capitalised here, or in text without capitals, the rare ones."""
    if _has_capitals(text):
        every = Counter(words(text))
        capitalised = Counter(word for found in _CAPITALISED.findall(text) for word in words(found))
        return [
            word for word, times in capitalised.items() if times == every[word] and word != "the"
        ]
    from wordfreq import zipf_frequency

    return [w for w in dict.fromkeys(words(text)) if len(w) > 3 and zipf_frequency(w, "en") < 3.5]
