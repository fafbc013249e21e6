"""Proposals written straight to their files, so that no engine's tuning moves them."""

import yaml
from support import GAME

QUOTE = "Gullwick is built on eleven stone piers."
SCENES = [
    {
        "name": "The ferry",
        "locator": "lines 1-4",
        "summary": "They cross at dusk.",
        "present": ["Wren", "A Stranger"],
        "mentioned": ["Maren"],
    },
    {"name": "The piers", "locator": "lines 5-10", "summary": "They swim.", "present": ["Wren"]},
]
PARTY = [{"name": "Wren", "played_by": "ANNA", "summary": "A thief."}, {"name": "Tobin"}]


def propose(table, id, entity, text, source="one", **fields):
    if not table.has(f"sources/{source}"):
        table.ingest(source, f"{GAME}GM: That was {source}.\n")
    folder = f".wiki-state/pending/{source}/proposals"
    rank = len(list((table.root / folder).glob("*"))) + 1
    data = {"id": id, "entity": entity, "text": text, "source_id": source, "rank": rank}
    if fields.get("kind") != "story":
        data |= {"locator": "line 7", "raw_transcript_span": QUOTE, "category": "characters"}
    table.write(f"{folder}/{id}.yaml", yaml.safe_dump(data | fields))


def propose_story(table, text="Wren crosses the water.", source="one", **fields):
    fields = {"kind": "story", "recap_of": source, "scenes": SCENES, "section": "account"} | fields
    propose(table, f"f-story-{source}", "Arrival", text, source, **fields)


def propose_party(table, source="one", **fields):
    fields = {"kind": "party", "category": "factions", "about": PARTY} | fields
    propose(table, f"f-party-{source}", "The Party", "Wren and Tobin.", source, **fields)


def propose_game(table):
    """One of each kind."""
    propose_story(table)
    propose_party(table)
    more = {"kind": "name", "summary": "A keeper.", "aliases": ["Maren"]}
    propose(table, "f-name", "Maren Vale", "Maren Vale", **more)
    gaol = {"name": "Gaol", "create_as": "locations", "summary": "A cell."}
    propose(table, "f-held", "Wren", "Wren is held.", sets={"location": "Gaol"}, about=[gaol])
    more = {"ends": ["f-held"], "locator": "line 9", "importance": 3}
    propose(table, "f-free", "Wren", "Wren goes free.", sets={"location": "the road"}, **more)
