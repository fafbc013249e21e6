"""The one rule for what looks private in a person's own writing. docs/secrets.md describes it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

from auto_lorebook.lore import private_words as known
from auto_lorebook.lore.names import words

TAG = re.compile(r"(?<!\S)#([\w/-]+)")  # as Obsidian writes one
_LONGEST_LABEL = 100
_LONGEST_TITLE = 8  # words
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z])|(?<=[GD]M)(?=[A-Z][a-z])")
_PARTS = re.compile(r"[&/,+|()\[\]（）【】、・–—与和と]| - ")
_CREDIT = re.compile(r"(?<=[(\[,–—-]) ?[GD]M(?::| is| was) \w+")  # "Session 3 (DM: Ann)"
_SECRET_KIND = re.compile(r"spoiler|secret|hidden|private|\b[gd]m", re.IGNORECASE)
_HEADED = re.compile(r"#{1,6} |[^:：]{1,60}[:：]")
_SPOILER = re.compile(r"\|\|[^|{}]++\|\|")
_SHOWING = re.compile(
    r"(?:is |dg )?(?:public|publish|published|share|visible|revealed)"
    r"|(?:visible|shown?|known) to players|players? visible"
)
_AUDIENCE = re.compile(r"visibility|audience|access|privacy|visibilite|sichtbarkeit|visibilidade?")
_STATE = re.compile(r"state|status|type|category|folder|tags?")
_FEW = frozenset(("admin", "admins", "self", "admin self", "owner", "whisper"))

# Labels are judged deep inside readers that know of no wiki. While two wikis are open, the words
# of both apply, which can only hide more.
_added: WeakKeyDictionary[object, Callable[[], Sequence[str]]] = WeakKeyDictionary()


def add_words(owner: object, phrases: Callable[[], Sequence[str]]) -> None:
    """They count as private until `forget_words`."""
    _added[owner] = phrases


def forget_words(owner: object) -> None:
    _added.pop(owner, None)


def added_words() -> list[str]:
    return [phrase for phrases in list(_added.values()) for phrase in phrases()]


@cache
def _terms(*lists: str) -> frozenset[str]:
    return frozenset(" ".join(words(term)) for listed in lists for term in listed.split())


@cache
def _vocabulary() -> frozenset[str]:
    return _terms(*(v for name, v in vars(known).items() if name.isupper() and name != "OPEN"))


@cache
def _any_mark() -> re.Pattern[str]:
    """How a word must start for its label to be worth judging. Most are not."""
    lists = known.SECRETS, known.SECRETS_IF_FIRST, known.SPOILERS, known.HIDDEN
    marks = _terms(*lists, known.GAME_MASTER, known.PERHAPS_GAME_MASTER, known.NOT_FOR_PLAYERS)
    return re.compile(f" (?:{'|'.join(sorted(marks))})")


def _split(label: str) -> list[str]:
    """Its words, with each known phrase as one, and each compound of known words as two."""
    said, vocabulary = words(_CAMEL.sub(" ", label)), _vocabulary()
    found: list[str] = []
    while said:
        runs = (n for n in range(min(len(said), 10), 1, -1) if " ".join(said[:n]) in vocabulary)
        length = next(runs, 1)
        found += _uncompounded(" ".join(said[:length]))
        del said[:length]
    return found


def _uncompounded(word: str) -> list[str]:
    """Such as "gmonly" and "Spielleiternotizen"."""
    heads = _terms(known.GAME_MASTER, known.PERHAPS_GAME_MASTER, known.HIDDEN)
    for at in range(2, len(word) - 3):
        if word[:at] in heads and word[at:] in _terms(known.NOTES, known.SECRETS, "secret"):
            return [word[:at], word[at:]]
    return [word]


def _has(label: str, phrases: Sequence[str] | frozenset[str]) -> bool:
    said = f" {' '.join(words(label))} "
    return any(f" {phrase} " in said for phrase in phrases if phrase)


def _says_only_that(said: Sequence[str]) -> bool:
    """Whether every word belongs to a mark, as in "For the DM's eyes only"."""
    marks = _terms(known.SECRETS, known.SECRETS_IF_FIRST, known.SPOILERS, known.HIDDEN)
    marks |= _terms(known.GAME_MASTER, known.NOT_FOR_PLAYERS)
    perhaps, notes = _terms(known.PERHAPS_GAME_MASTER), _terms(known.NOTES)
    rest = {word for word in said if not word.isdecimal()} - _terms(known.BESIDE)
    if rest - marks - perhaps - notes:
        return False
    if rest & perhaps:  # "Keeper's secrets", but not "Keeper of Secrets" or "The Hidden Master"
        nouns = _terms(known.SECRETS, known.SECRETS_IF_FIRST)
        return "of" not in said and not rest.isdisjoint(notes | nouns)
    return bool(rest & marks)


def _heads_secrets(said: Sequence[str]) -> bool:
    """Whether a title is about secrets, as "Odo's secret" is and "Hall of Secrets" is not."""
    first, before, last = said[0], said[-2], said[-1]
    if first in _terms(known.SECRETS, known.SECRETS_IF_FIRST):
        return True
    if last == "secret":
        return before in _terms(known.WHOSE) or said[-3:-2] == ["s"]
    is_adjective = first in _terms(known.FRENCH_ARTICLES)
    return last in _terms(known.SECRETS) and before not in _terms(known.OF) and not is_adjective


def _parts(label: str) -> Iterator[list[str]]:
    """Both halves of "Secrets and Clues", or of "Backstory (hidden)"."""
    for piece in _PARTS.split(label):
        part: list[str] = []
        for word in _split(piece):
            if word in _terms(known.AND):
                yield part
                part = []
            else:
                part.append(word)
        yield part


@lru_cache(maxsize=4096)
def _looks_private(label: str) -> bool:
    if not _any_mark().search(f" {' '.join(words(_CAMEL.sub(' ', label)))}"):
        return False
    said = _split(label := _CREDIT.sub("", label))
    if _says_only_that(said):
        return True
    is_sentence = label.rstrip("\"'”’) ").endswith((".", "?", "。", "…"))
    length = len(said) if label.isascii() else min(len(said), len(label.split()))
    if is_sentence or length > _LONGEST_TITLE or _has(label, _terms(known.OPEN)):
        return False
    sure = _terms(known.GAME_MASTER, known.SPOILERS, known.NOT_FOR_PLAYERS)
    return (
        not sure.isdisjoint(said)
        or not set(known.INITIALS.split()).isdisjoint(re.findall(r"\w+", label))
        or any(_says_only_that(p) or (len(p) > 1 and _heads_secrets(p)) for p in _parts(label))
        or bool(re.search("[の的]秘密$", label))
    )


def _is_added(label: str) -> bool:
    added = [" ".join(words(phrase)) for phrase in added_words()]
    return bool(added) and not label.rstrip().endswith((".", "。")) and _has(label, added)


def is_private(label: object) -> bool:
    """Whether a folder, heading or tag says that it is not for players, as "DM's Notes" does."""
    if not isinstance(label, str) or len(label) > _LONGEST_LABEL:
        return False
    return _looks_private(label) or _is_added(label)


def has_private_tag(text: str) -> bool:
    """Any part of a nested tag counts, as in `#npc/secret`."""
    return any(is_private(part) for tag in TAG.findall(text) for part in tag.split("/"))


def is_plainly_private(label: str) -> bool:
    """Whether it says that and nothing else, as "GM notes" does and "Ann's GM games" does not."""
    return _says_only_that(_split(label[:_LONGEST_LABEL])) or _is_added(label)


def is_private_aside(label: str) -> bool:
    """For a label that may be a speaker's: "GM notes" is private, but "GM" and "DM Ann" are not."""
    if not is_private(label):
        return False
    said = set(_split(label))
    speakers = _terms(known.GAME_MASTER, known.INITIALS)
    hiding = _terms(known.NOTES, known.SECRETS, known.SPOILERS, known.HIDDEN)
    return _is_added(label) or said.isdisjoint(speakers) or not said.isdisjoint(hiding)


def is_private_field(name: str) -> bool:
    """Of a column, key or property, where one word is enough: `secret_lover`, `gmNotes`."""
    if len(name) > _LONGEST_LABEL:
        return False
    return is_private(name) or any(map(is_private, words(_CAMEL.sub(" ", name))))


def is_secret_callout(kind: str) -> bool:
    """`kind` is the word in `> [!kind]`."""
    return bool(_SECRET_KIND.search(kind)) or is_private(kind)


def holds_a_mark(text: str) -> bool:
    """Whether a text that cannot be cut has a spoiler, or a line such as "GM note: …"."""
    labels = (re.split("[:：]", line)[0] for line in text.split("\n") if _HEADED.match(line))
    return bool(_SPOILER.search(text)) or any(map(is_private_aside, labels))


def answer(value: object) -> bool | None:
    """What a flag says, or None if it is neither a yes nor a no."""
    said = str(value).strip()
    if len(said) > 10:
        return None
    said = " ".join(words(said)) or said
    if said in ("", "-", "[]") or said in _terms(known.NO):
        return False
    return True if said in ("✓", "✔") or said in _terms(known.YES) else None


def may_hide_record(name: str) -> bool:
    """Whether some value of this field would make `hides_record` true."""
    return any(hides_record(name, value) for value in (True, False, "private", 2))


def hides_record(name: str, value: object) -> bool:
    """Whether a field says that its whole row, record or note is private."""
    if isinstance(value, list):
        return any(hides_record(name, item) for item in value if isinstance(item, str))
    if isinstance(value, dict) or value in (None, ""):
        return False
    key = _key(name)
    if _AUDIENCE.fullmatch(key):
        return is_private(value) or " ".join(words(str(value))) in _FEW
    if _STATE.fullmatch(key):  # a door's state may be "hidden", and a message's type "gm"
        return str(value).lower() != "hidden" and is_private_aside(str(value))
    if key == "visibility id":  # Kanka's, in which 1 is everyone and 5 is every member
        return str(value) in ("2", "3", "4")
    if _SHOWING.fullmatch(key):
        return answer(value) is False
    is_flag = key in ("whisper", "is whisper") or (key != "is gm" and is_private(name))
    return is_flag and (answer(value) is True or is_private_aside(str(value)))


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return " ".join(words(_CAMEL.sub(" ", name)))
