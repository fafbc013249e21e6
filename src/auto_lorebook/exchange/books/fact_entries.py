"""A fact with keywords or a pin leaves as an entry of its own, and rejoins its entity on return.

Half of the formats have nowhere for a mark of ours, so such an entry is known by its title and
its first line.
"""

import re

from auto_lorebook.exchange.books.book import USUAL, Book, Entry, Outgoing
from auto_lorebook.exchange.books.entities import name_of
from auto_lorebook.exchange.books.own_text import heading_of
from auto_lorebook.lore.entity import SECRET_LABEL, Activation, Fact, FactActivation

_TITLE = re.compile(r"(.+) · fact \S.*")


def fact_entry(whole: Outgoing, fact: Fact, text: str) -> Outgoing:
    """`whole` is its entity's entry, which takes this one with it when it is switched off."""
    name, entity = " ".join(whole.settings["title"].split()), whole.entity
    own = Activation(
        keywords=fact.activation.keywords,
        pinned=fact.activation.pinned,
        enabled=entity.activation.enabled,
        priority=entity.activation.priority,
    )
    settings = {
        **USUAL,
        **own.model_dump(include=set(USUAL)),
        "title": f"{name} · fact {fact.id}",
        "content": f"{name} ({entity.kind})\n{text}",
    }
    alone = {"facts": [fact], "activation": own, "aliases": [], "scenes": [], "date": None}
    return Outgoing(entity.model_copy(update=alone), settings, settings, fact_id=fact.id)


def rejoin(book: Book) -> None:
    """Folds each such entry into its entity's. Where that is missing, it stands in for it."""
    owners = {id(entry): name for entry in book.entries if (name := _owner(entry))}
    if not owners:
        return
    named: dict[str, list[Entry]] = {}
    for entry in (entry for entry in book.entries if id(entry) not in owners):
        for name in {name_of(entry), " ".join(entry.get("title").split())}:
            named.setdefault(name, []).append(entry)
    joined = set()
    for entry in (entry for entry in book.entries if id(entry) in owners):
        name = owners[id(entry)]
        heading = heading_of(name, entry.get("content"))
        assert heading
        category = heading.fields["category"]
        if wholes := named.get(name):  # a town and its guild may share a name
            _fold(entry, max(wholes, key=lambda whole: whole.head.get("category") == category))
            joined.add(id(entry))
        else:
            entry.settings["title"], entry.head["category"], entry.is_ours = name, category, True
            named[name] = [entry]
    book.entries = [entry for entry in book.entries if id(entry) not in joined]


def _owner(entry: Entry) -> str | None:
    found = _TITLE.fullmatch(entry.get("title"))
    return found[1] if found and heading_of(found[1], entry.get("content")) else None


def _fold(entry: Entry, whole: Entry) -> None:
    lines = entry.get("content").split("\n")[1:]
    bare = [line.removeprefix(SECRET_LABEL) for line in lines]
    had = {line.removeprefix(SECRET_LABEL).strip() for line in whole.get("content").split("\n")}
    is_secret = entry.is_private or entry.head.get("secret")
    if is_secret and not (whole.is_private or whole.head.get("secret")):
        lines = [line and SECRET_LABEL + line for line in bare]
    if not had.issuperset(filter(None, map(str.strip, bare))):
        whole.settings["content"] = "\n".join([whole.get("content"), *lines]).strip()
    # A secret stands in its subject's own lore whether or not they know it.
    if knowers := [key for key in entry.knowers.get("", ()) if key != whole.key]:
        for line in filter(None, bare):
            whole.knowers[line] = list(dict.fromkeys([*whole.knowers.get(line, ()), *knowers]))
    whole.alone["\n".join(bare).strip()] = FactActivation(
        keywords=entry.get("keywords"),
        pinned=entry.get("pinned"),
        enabled=entry.get("enabled") or not whole.get("enabled"),
    )
    whole.parts[f"alone {entry.key}"] = entry.row or {}
