"""Finds the entities that a text calls by one word of a name, if only they have it."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import islice, pairwise

from auto_lorebook.index.fulltext import FullText
from auto_lorebook.lore.names import word_spans, words
from auto_lorebook.lore.wording import stem
from auto_lorebook.recall.vocabulary import is_everyday, is_filler
from auto_lorebook.wiki.view.canon import Canon

_SHORTEST = 3
# After one of these, a word in small letters is a thing: "a clay pot" is not Caduceus Clay.
_ARTICLES = frozenset("a an the some of my your his her our their this that".split())
# What follows is where they are from, or whose they are.
_WHERE_FROM = r"(?i:\s(?:of|from|in|at)\s).*|\(.*"
_NOT_THEIRS = re.compile(rf"\S+['’][sS]\b.*|{_WHERE_FROM}")
_THINGS = ("locations/", "factions/", "items/")


def short_names(canon: Canon, text: str) -> dict[str, str]:
    """The id of each such character, by the word as the text has it."""
    index, found = FullText(canon.wiki.index), {}
    for word, written in _possible_names(text).items():
        ids = index.with_name_word(word)
        if not ids or word in _titles():
            continue
        first = list(islice((e for e in ids if _is_called(canon, e, word)), 2))
        entity = canon.entity(first[0]) if len(first) == 1 else None
        if entity and entity.category == "characters":
            found[written] = entity.id
    return found


def _is_called(canon: Canon, entity_id: str, word: str) -> bool:
    """Its own name is tried first, as a view must judge all its facts to tell its aliases."""
    category, name = entity_id.partition("/")[0], canon.name_of(entity_id)
    if name is None or _answers_to(name, word, category):
        return name is not None
    listed = canon.wiki.index.listed(entity_id)
    entity = canon.entity(entity_id) if listed and word in words(" ".join(listed.aliases)) else None
    return entity is not None and any(_answers_to(name, word, category) for name in entity.names)


def things_meant(canon: Canon, text: str) -> dict[str, str]:
    """The Drowsing Bell for "the bell", if no other place, faction or item in view is a bell."""
    index, found = FullText(canon.wiki.index), {}
    for word in dict.fromkeys(word for before, word in pairwise(words(text)) if before == "the"):
        ids = (e for e in index.with_name_word(word) if e.startswith(_THINGS))
        things = (e for e in map(canon.entity, ids) if e and word in map(_what_it_is, e.names))
        if len(first := list(islice(things, 2))) == 1:
            found[word] = first[0].id
    return found


def _what_it_is(name: str) -> str | None:
    """Both "Saint Orrin's Chapel" and "Chapel of the Deep" are a chapel."""
    return next(reversed(words(re.sub(_WHERE_FROM, "", name))), None)


def _possible_names(text: str) -> dict[str, str]:
    said, spans = words(text), word_spans(text)
    found: dict[str, str] = {}
    for at, (word, (start, end)) in enumerate(zip(said, spans, strict=True)):
        if len(word) < _SHORTEST or word in found:
            continue
        if text[start].islower():
            is_plain = True
            if at and said[at - 1] in _ARTICLES:
                continue
        else:  # a capital says nothing at the start of a sentence
            is_plain = not re.search(r"[\w,] $", text[max(start - 2, 0) : start])
        if not (is_plain and (is_filler(word) or is_everyday(stem(word)))):
            found[word] = text[start:end]
    return found


def _answers_to(name: str, word: str, category: str) -> bool:
    """A place called Vale keeps the word from Maren Vale, but Vale Harbour does not."""
    if words(name) == [word]:
        return True
    return category == "characters" and word in _own_words(name)


def _own_words(name: str) -> Iterator[str]:
    """A description, such as "the Lamp Widow" or "grey guard", holds no first name."""
    if name.lower().startswith(("the ", "a ", "an ")):
        return
    own = re.sub(r"\sthe\s.*", "", _NOT_THEIRS.sub("", name))
    parts = zip(words(own), word_spans(own), strict=True)
    yield from (word for word, (start, _) in parts if not own[start].islower())


@cache
def _titles() -> frozenset[str]:
    listed = files("auto_lorebook.engines.offline") / "data" / "titles.txt"
    return frozenset(words(listed.read_text("utf-8").partition("\n")[2]))
