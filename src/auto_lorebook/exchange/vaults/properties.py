"""What a note's properties become: attributes, relations, a summary, a portrait, or text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from auto_lorebook.exchange.books.slots import text
from auto_lorebook.exchange.vaults.note import Note, is_guarded, listed
from auto_lorebook.lore.attributes import (
    DONE,
    HOLDER,
    KIND,
    LOCATION,
    OPEN,
    PROGRESS,
    PROGRESSES,
    STATE,
    STATES,
    THREAD_KINDS,
    attribute_name,
    usual_word,
)
from auto_lorebook.lore.entity import MAX_SUMMARY, RELATIONSHIPS, Fact, Relation
from auto_lorebook.lore.names import words
from auto_lorebook.lore.privacy import is_private
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.relation_types import MEMBER, usual_type
from auto_lorebook.readers.inline import plain_words

_READ_ELSEWHERE = re.compile(r"alias(es)?|tags?|title|name|(dg-)?publish|public|share|draft")
# An editor's own, or a sync tool's.
_BOOKKEEPING = re.compile(
    r"(.*[_ -])?(id|uu?id|guid|hash|url)|(foundry|kanka|notion|world-?anvil|obsidian|dg-|kanban).*"
    r"|.*(created|modified|updated|sync(ed)?([_ -].*|at|time|id|date|hash)?|icon|template)"
    r"|(created|modified|updated|creation|modification)[_ -]?(at|on|date|time)"
    r"|permalink|position|slug|layout|css-?class(es)?|banner[_-].*|sticker|fileclass|statblock"
    r"|visibility|audience|mapmarker|[cm]time"
)
_PICTURES = ("image", "portrait", "img", "picture", "avatar", "art", "map", "cover", "banner")
_SUMMARIES = ("summary", "description")
_SYNONYMS = {
    LOCATION: "whereabouts, current location, lieu, ubicación, ort, luogo",
    HOLDER: "held by, carried by",
    STATE: "status, statut, état, estado, stato, zustand, progress, quest status",
}
_USUAL = {said: name for name, others in _SYNONYMS.items() for said in others.split(", ")}
_UNDER_WAY = ("in progress", "in-progress", "started", "not started", "accepted", "current")
_TIES = dict.fromkeys("faction factions organization organisation affiliation".split(), MEMBER)
_TIES |= {"home": "resident", "residence": "resident"}
# Types that read from the note to the link. `leader: [[X]]` reads the other way.
_OUTGOING = re.compile(
    r"ally|friend|enemy|rival|spouse|sibling|lover|related|serves|worships|owns|rules|leads|loves"
    r"|owes|protects|.* (of|in|at|to|for|with|from|by)"
)
_LINK = re.compile(r"\[\[([^\[\]|#]+)[^\[\]]*\]\]|\[[^\[\]]*\]\(<?([^()<>:#]+\.md)[^()]*\)")
_GENERAL = "npc pc character person location place faction organization item event concept".split()
_GENERAL += ["session", "thread", "note", *THREAD_KINDS]
_LONGEST_VALUE = 120

# Gives the id and name of the entity that a link means.
Resolve = Callable[[str], tuple[str, str] | None]


@dataclass
class Details:
    facts: list[Fact] = field(default_factory=list)  # each with its property's name for an id
    summary: str | None = None
    pictures: list[str] = field(default_factory=list)  # as they were written; the portrait first
    passages: list[tuple[str, bool]] = field(default_factory=list)  # Markdown, and if it is secret


def bookkeeping(note: Note) -> list[str]:
    return [n for n, value in note.properties.items() if value and _BOOKKEEPING.fullmatch(n)]


def has_lore(note: Note) -> bool:
    return any(_lore(note))


def _lore(note: Note) -> Iterator[tuple[str, Any]]:
    for name, value in note.properties.items():
        is_a_mark = isinstance(value, bool) and is_private(name)
        is_its_category = name in ("type", "category") and all(map(_is_general, listed(value)))
        is_read = _READ_ELSEWHERE.fullmatch(name) or _BOOKKEEPING.fullmatch(name)
        is_empty = all(item in (None, "", {}, []) or "<%" in str(item) for item in listed(value))
        if name and not (is_a_mark or is_its_category or is_read or is_empty):
            yield name, value


def _is_general(label: object) -> bool:
    """Whether it says no more than a category does, unlike "tavern" or "deity"."""
    return str(label).lower().removesuffix("s") in _GENERAL


def details(note: Note, name: str, category: str, resolve: Resolve) -> Details:
    """`name` and `category` are those of the entity that it becomes or joins."""
    found = Details()
    if category == "threads":
        found.facts += _standing(note)
    for key, value in _lore(note):
        # Unquoted, YAML reads a wikilink as a list within a list.
        values = [_rejoined(item) for item in listed(_rejoined(value)) if item not in (None, "")]
        label, secret = attribute_name(key).capitalize(), is_guarded(key, value)
        if any(isinstance(item, dict | list) for item in values):
            found.passages.append((_as_yaml(key, value), secret))
            continue
        said = ", ".join(map(_worded, values))
        if key in _PICTURES and re.search(r"\.\w{3,4}\b", said) and not secret:
            found.pictures += map(_worded, values)
        elif key in _SUMMARIES and not secret:
            if found.summary or len(said) > MAX_SUMMARY:
                found.passages.append((said, False))
            else:
                found.summary = plain_words(one_line(said))
        elif len(_LINK.sub("", said)) > _LONGEST_VALUE or "\n" in said:
            found.passages.append((f"**{label}:** {said}", secret))
        else:
            attribute, value = _attribute(key, said, category)
            facts = _facts(attribute, value, name, resolve)
            found.facts += (fact.model_copy(update={"secret": secret}) for fact in facts)
    found.facts = list({fact.id: fact for fact in found.facts}.values())
    return found


def _rejoined(value: Any) -> Any:
    match value:
        case [[str(target)]]:
            return f"[[{target}]]"
    return value


def _worded(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else text(value)


def _as_yaml(key: str, value: object) -> str:
    from auto_lorebook.files.yaml_write import dump

    return f"```yaml\n{dump({key: value})}```"


def _standing(note: Note) -> Iterator[Fact]:
    """What a thread's labels say of it, as the folder `Quests/Completed` does."""
    labels = words(" ".join([str(note.properties.get("type")), *note.folders, *note.tags]))
    kinds = (k for k in THREAD_KINDS for label in labels if label.startswith(k[:-1]))
    yield _setting(KIND, next(kinds, "quest"))
    steps = (usual_word(PROGRESS, label) for label in labels)
    if progress := next((step for step in steps if step in PROGRESSES), None):
        yield _setting(PROGRESS, progress)


def _attribute(key: str, value: str, category: str) -> tuple[str, str]:
    """In the program's own words, where it has any."""
    name = attribute_name(key)
    usual, word = _USUAL.get(name, name), re.sub(r"^\W+|\W+$", "", value.lower())
    if category == "threads" and usual == STATE:
        return PROGRESS, OPEN if word in _UNDER_WAY else usual_word(PROGRESS, word or value)
    if category == "threads" and name in ("done", "completed", "complete"):
        return PROGRESS, DONE if word == "yes" else OPEN
    if (name, word) in (("dead", "yes"), ("deceased", "yes"), ("alive", "no")):
        return STATE, "deceased"
    if usual == STATE:
        state = usual_word(STATE, word)
        if state not in STATES:
            return name, value
        return STATE, word if state == "active" else state  # "alive" reads better
    return usual, value


def _setting(attribute: str, value: str, shown: str | None = None) -> Fact:
    said = f"{attribute.capitalize()}: {shown or value}"
    return Fact(id=attribute, text=said, sets={attribute: value}, section="details")


def _facts(attribute: str, value: str, name: str, resolve: Resolve) -> Iterator[Fact]:
    """A property that holds only links ties the note to each. A place or holder is an attribute."""
    links = [resolve(a or b) for a, b in _LINK.findall(value)]
    others = list(filter(None, links))
    shown = plain_words(re.sub(r"%%|\|\||<!--|-->", "", value))
    if not others or len(others) < len(links) or _LINK.sub("", value).strip(", "):
        if shown:
            yield _setting(attribute, shown).model_copy(update={"about": [e for e, _ in others]})
    elif attribute in (LOCATION, HOLDER) and not others[1:]:
        yield _setting(attribute, *others[0])
    else:
        is_outgoing = _OUTGOING.fullmatch(attribute) or _OUTGOING.fullmatch(usual_type(attribute))
        kind = _TIES.get(attribute) or (attribute if is_outgoing else f"has {attribute}")
        for other_id, other in others:
            relation = Relation(to=other_id, type=kind)
            said, key = relation.worded(name, other), f"{attribute} {other}"
            yield Fact(id=key, text=said, relation=relation, section=RELATIONSHIPS)
