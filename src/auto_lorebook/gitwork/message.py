"""A commit message that says what was learned. Logs get shared, so secrets are only counted."""

from textwrap import fill, shorten

from auto_lorebook.index.entity_file import parse_entity
from auto_lorebook.lore.record import printable
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.layout import DECISIONS, SOURCES, is_entity_path
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

_MOST_LINES = 200


def what_was_learned(wiki: Wiki) -> str:
    """Of the changes made through this `wiki` object."""
    lines: list[str] = []
    told = secrets = 0
    players = None if wiki.index.problems() else Canon(wiki, View(PLAYERS))
    for path, before in sorted(wiki.originals.items()):
        entity = wiki.index.entity(path.removesuffix(".yaml")) if is_entity_path(path) else None
        if entity is None:
            continue
        known = {fact.id for fact in parse_entity(before, path).facts} if before else set()
        new = [fact for fact in entity.facts if fact.id not in known]
        seen = players.entity(entity.id) if players else None
        public = {fact.id for fact in seen.facts} if seen else set()
        open_facts = [fact for fact in new if fact.id in public]
        told, secrets = told + len(open_facts), secrets + len(new) - len(open_facts)
        if open_facts:
            lines += ["", entity.name + ("" if before else f" (new {entity.category[:-1]})")]
        for fact in open_facts:
            status = "" if fact.status == "authoritative" else f"({fact.status}) "
            text = shorten(status + fact.text, 210, placeholder="…")
            lines.append(fill(text, 72, initial_indent="- ", subsequent_indent="  "))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = ["", "And more."]
    lines += ["", f"Not listed, in case of secrets: {counted(secrets, 'fact')}."] if secrets else []
    subject = f"Learn {counted(told + secrets, 'fact')} from" if told + secrets else "Work on"
    return printable("\n".join([f"{subject} {_sources(wiki, players)}", *lines]))


def _sources(wiki: Wiki, players: Canon | None) -> str:
    ids = {p.split("/")[1] for p in wiki.originals if p.startswith(f"{SOURCES}/")}
    ids |= {
        p.split("/")[2].removesuffix(".yaml") for p in wiki.originals if p.startswith(DECISIONS)
    }
    infos = [info for info in wiki.sources.all()[0] if info.source_id in ids]
    seen = [players.source(info.source_id) if players else None for info in infos]
    titles = [
        info.title
        for info, told in zip(infos, seen, strict=True)
        if told and told.title == info.title
    ]
    return (
        " and ".join(titles) if 0 < len(infos) == len(titles) < 3 else counted(len(infos), "source")
    )
