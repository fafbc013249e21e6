"""Builds a wiki of three real games from their reference facts, filed as games_wiki.yaml says."""

import json
import os
from pathlib import Path

from ruamel.yaml import YAML

from auto_lorebook.files.yaml_write import dump
from auto_lorebook.lore.names import slugify
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pages.render import render_all
from auto_lorebook.pipeline.ingest import Upload, ingest
from auto_lorebook.readers.detect import read_document
from auto_lorebook.wiki.wiki import Wiki, start_wiki

SECTIONS = {"event": "history", "thread": "history"}


def build(folder):
    samples = Path(os.environ["AUTO_LOREBOOK_SAMPLES"], "crd3")
    overlay = YAML(typ="safe").load(Path(__file__).with_name("games_wiki.yaml"))
    entities, ids, holders = {}, {}, {}
    for category, listed in overlay["entities"].items():
        for names, held in listed.items():
            name, *aliases = names.split(" / ")
            entity_id = f"{category}/{slugify(name)}"
            entities[entity_id] = {"entity": name, "aliases": aliases, "facts": []}
            ids |= dict.fromkeys([name, *aliases], entity_id)
            holders |= dict.fromkeys(held.split(), entity_id)

    start_wiki(folder)
    facts = {}
    with Wiki(folder) as wiki:
        for day, (letter, game) in enumerate(overlay["games"].items(), 1):
            data = (samples / f"episodes/{game}.txt").read_bytes()
            upload = Upload(f"{game}.txt", data, read_document(data, f"{game}.txt"))
            ingest(wiki, upload, SourceInfo(source_id=game, session_date=f"2020-01-{day:02}"))
            for faction, members in overlay["members"].get(letter, {}).items():
                for member in members:
                    entities[ids[member]]["facts"].append(membership(member, faction, ids, game))
            lines = data.decode().splitlines()
            reference = json.loads((samples / f"reference/{game}.facts.json").read_bytes())
            for position, claim in enumerate(reference["facts"]):
                key = f"{letter}{position}"
                fact = facts[key] = cited(key, claim, game, lines)
                if about := subjects(claim, ids) - {holders[key]}:
                    fact["about"] = sorted(about)
                entities[holders[key]]["facts"].append(fact)
    label(facts, overlay, ids)

    for entity_id, entity in entities.items():
        path = folder / f"{entity_id}.yaml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(dump(entity), "utf-8")
    context = {"setting": {"name": "Exandria"}, "party": ids[overlay["party"]]}
    (folder / ".wiki-context.yaml").write_text(dump(context), "utf-8")
    with Wiki(folder) as wiki:
        render_all(wiki)


def membership(member, faction, ids, game):
    return {
        "id": f"m-{slugify(member)}",
        "text": f"{member} is a member of {faction}.",
        "relation": {"to": ids[faction], "type": "member"},
        "source_id": game,
    }


def cited(key, claim, game, lines):
    first, last = claim["lines"][0]
    speaker, _, said = "\n".join(lines[first - 1 : last]).partition(": ")
    return {
        "id": key,
        "text": claim["text"].split(": ", 1)[1] if claim["kind"] == "thread" else claim["text"],
        "section": SECTIONS.get(claim["kind"], "overview"),
        "importance": 3 if claim["must"] else 2,
        "source_id": game,
        "locator": f"line {first}" if first == last else f"lines {first}-{last}",
        "speaker": speaker,
        "raw_transcript_span": said,
    }


def subjects(claim, ids):
    """The entities that the reference says a fact is about, by whole name or first name."""
    people = {n.split()[0]: i for n, i in ids.items() if i.startswith("characters/")}
    known = people | {name.removeprefix("The "): i for name, i in ids.items()} | ids
    return {known[name] for name in claim["subject"] if name in known}


def label(facts, overlay, ids):
    for attribute, values in overlay["sets"].items():
        for value, keys in values.items():
            given = ids[value] if attribute in ("location", "holder") else value
            for key in keys.split():
                facts[key].setdefault("sets", {})[attribute] = given
    for kind, others in overlay["relations"].items():
        for other, keys in others.items():
            for key in keys.split():
                facts[key]["relation"] = {"to": ids[other], "type": kind}
    for key, ended in overlay["ends"].items():
        facts[key]["ends"] = ended.split()
    for key in overlay["hearsay"].split():
        facts[key]["status"] = "hearsay"
