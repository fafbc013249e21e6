"""Whatever is edited in whatever order, players see no secret and lose nothing that they had."""

import json
import os
import re
import shutil
from itertools import count
from pathlib import Path
from random import Random

import pytest
import yaml
from PIL import Image
from support import cli, commands_with

from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.wiki.view.canon import Canon

# Each secret holds a word that starts with "zz", and each public fact one that starts with "pp".
GAME = """\
GM: Odo tends the ppchapel. He drank the zzblood of the abbot.
GM: Zzorvath sleeps under the chapel.
GM: The ferry runs at dusk, and Wren rows the ppferry.
GM: In the cellar the lamps burn a zzvermilion colour.
GM: Zzvoss keeps a zzledger of every debt.
GM: Bram sells ppeels by the chapel.
GM: Bram forged the zzwill of the old duke.
"""
READING = """\
## Later
- **Bram**: Bram sells ppeels by the chapel. [line 6]
- **Bram** (secret): Bram forged the zzwill of the old duke. [line 7]
"""


def cited(text, line, **more):
    where = {"source_id": "one", "locator": f"line {line}", "created_by_ingest": "one"}
    return {"text": text, "raw_transcript_span": text, **where, **more}


WHOLE = GAME.splitlines()[0].removeprefix("GM: ")
CANON = {
    "characters/odo": {
        "entity": "Odo",
        "summary": "A servant of Zzorvath.",
        "aliases": [{"name": "Zzmask", "secret": True}],
        "facts": [
            cited("Odo tends the ppchapel.", 1, raw_transcript_span=WHOLE),
            {"text": "He drank the zzblood of the abbot.", "secret": True},
            {"text": "Odo is a zzvampire.", "known_to": ["Wren"]},
            {"text": "Odo zzmurders.", "relation": {"to": "Hand", "visibility": "secret"}},
            "Odo prays to Zzorvath at zznight.",
            {"text": "Odo lights ppcandles.", "about": ["Zzorvath"]},
            "Odo feeds {{char:1}} on zzoffal.",
        ],
    },
    "characters/wren": {
        "entity": "Wren",
        "facts": [cited("Wren rows the ppferry.", 3, relation={"to": "Hand", "type": "member"})],
    },
    "characters/bram": {
        "entity": "Bram",
        "facts": ["Bram has a ppboat.", {"text": "Bram is a zzspy.", "Secret": True}],
    },
    "characters/zzorvath": {
        "entity": "Zzorvath",
        "secret": True,
        "binding": 1,
        "image": "assets/dark.png",
        "summary": "A zzlich.",
        "tags": ["zzundead"],
        "aliases": ["Zzking"],
        "facts": ["He keeps a zzphylactery.", {"text": "He is zzold.", "known_to": ["Bram"]}],
    },
    "characters/zzvoss": {
        "entity": "Zzvoss",
        "created_by_ingest": "one",
        "facts": [cited("Zzvoss keeps a zzledger of every debt.", 5, secret=True)],
    },
    "locations/zzcrypt": {"entity": "Zzcrypt", "visibility": "hidden", "facts": ["It is zzdamp."]},
    "locations/tomb": {"entity": "Tomb of Zzorvath", "facts": ["It is zzsealed."]},
    "factions/hand": {"entity": "Hand", "facts": ["The Hand wears ppgloves."]},
    "threads/zzplot": {
        "entity": "Zzplot",
        "created_by_ingest": "one",
        "facts": [{"text": "It is zzafoot.", "secret": True, "sets": {"progress": "open"}}],
    },
    "events/night": {
        "entity": "Night",
        "date": 1492,
        "scenes": [
            {"id": "s-1", "source_id": "one", "locator": "line 3", "summary": "A ppcrossing."}
            | {"present": ["Wren", "Zzorvath"]},
            {"id": "s-2", "source_id": "one", "locator": "line 4", "summary": "Zzlamps burnt."}
            | {"secret": True},
        ],
        "facts": [{"text": "Zzlamps burnt low.", "section": "account", "drawn_from": ["s-2"]}],
    },
    "events/zzrite": {
        "entity": "Zzrite",
        "secret": True,
        "scenes": [{"id": "s-3", "name": "The zzchant", "summary": "They zzchanted."}],
    },
}

NOTES = {
    "characters/odo": """\
He likes ppturnips.

- He owes [[Zzorvath]] a zzsoul.
- He has a pphat.
- [A friend](../locations/zzcrypt.md) holds his zzbones.
- [[Zzmask|He]] walks at zzdusk.

> [!secret]
> ![[dark.png]] He is zzdoomed.
""",
    "characters/wren": "She sings ppshanties. %%And zzdirges.%%\n\n## Secrets\n\nShe zzsteals.\n",
    "characters/bram": "---\nsecret: true\n---\nHe zzcheats.\n",
    "characters/zzorvath": "His throne is zzbasalt. ![](../assets/dark.png)\n",
    "characters/zzvoss": "He has a zzlimp.\n",
    "locations/tomb": "It smells of zzmyrrh.\n",
    "factions/hand": "![[open.png]]\n\nIts sign is a ppfist.\n\n[[tomb|It]] is their zzlair.\n",
}
PICTURES = {"assets/dark.png": "black", "assets/open.png": "white"}


class Campaign:
    """Picks what a command works on. A secret's word is typed only where it stays secret."""

    def __init__(self, table, seed):
        self.table, self.random, self.numbers = table, Random(seed), count()

    def look(self):
        with self.table.open() as wiki:
            self.entities = [wiki.index.entity(row.id) for row in wiki.index.listing()]
            self.pending = [proposal.id for proposal in wiki.pending.everything()]
            self.rejected = list(wiki.pending.decisions("one").rejected)
        self.facts = [fact for entity in self.entities for fact in entity.facts]
        self.scenes = [scene for entity in self.entities for scene in entity.scenes]

    def any(self, things):
        return self.random.choice(list(things) or ["none"])

    def entity(self, category=""):
        return self.any(e.id for e in self.entities if e.id.startswith(category))

    def entities_to_change(self):
        return [self.entity() for _ in range(self.any([1, 1, 3]))]

    def fact(self):
        return self.any(fact.id for fact in self.facts)

    def scene(self):
        return self.any(scene.id for scene in self.scenes)

    def word(self, start):
        return f"{start}{'bcdfghjklm'[(n := next(self.numbers)) % 10]}{n}"

    def like(self, old):
        """A new word that is as secret as the old text."""
        return self.word("Zz" if "zz" in old.lower() else "New")

    def rename(self):
        entity = self.random.choice(self.entities)
        how = self.any([[], ["--no-alias"], ["--category", "items"]])
        return [entity.id, self.like(entity.name), *how]

    def correct(self):
        name = self.random.choice(self.entities).name
        return [name, self.like(name)]

    def edit(self):
        fact = self.random.choice(self.facts)
        reworded = [f"{re.sub('Zzorvath', 'someone', fact.text)} Truly."]
        flags = [["--known-to", ""], ["--status", "disproven"], ["--about", ""], ["--section", "x"]]
        return [fact.id, *self.any([reworded, *flags])]

    def pair(self):
        ties = [(e.id, f.relation.to) for e in self.entities for f in e.facts if f.relation]
        return list(self.any(ties or [("none", "none")]))

    def book(self):
        entry = {"uid": 0, "key": ["k"], "comment": self.any(["Hand", "Zzking", "Zzcrypt"])}
        entry["content"] = self.word("plain")
        Path("book.json").write_text(json.dumps({"entries": {"0": entry}}))
        return ["book.json"]


SETTINGS = """aliases= binding= tags+=x summary= location=Zzcrypt location=Hand holder=Zzmask
state=missing""".split()
EDITS = {
    "bindings link": lambda c: [c.entity("characters")],
    "bindings recast": lambda c: ["1", c.entity("characters")],
    "bindings unlink": lambda c: ["1"],
    "correct": Campaign.correct,
    "entities delete": lambda c: c.entities_to_change(),
    "entities duplicates": lambda c: ["--dismiss", c.entity(), c.entity()],
    "entities edit": lambda c: [c.entity(), "--append", f"It is {c.word('zz')}.", "--secret"],
    "entities merge": lambda c: [c.entity(), c.entity()],
    "entities move": lambda c: [*c.entities_to_change(), "--to", c.any(["items", "events"])],
    "entities new": lambda c: [c.any([c.word("New"), "Zzorvath", "Zzmask"]), "--category", "items"],
    "entities rename": Campaign.rename,
    "entities set": lambda c: [c.entity(), c.any(SETTINGS)],
    "facts add": lambda c: [c.entity(), f"It is {c.word('zz')}.", "--secret"],
    "facts edit": Campaign.edit,
    "facts move": lambda c: [c.fact(), c.entity()],
    "facts retract": lambda c: [c.fact()],
    "graph add": lambda c: [
        c.entity(),
        c.entity(),
        "--type",
        c.word("zz"),
        "--visibility",
        "secret",
    ],
    "graph edit": lambda c: [*c.pair(), "--status", "broken"],
    "graph extend": lambda c: ["--engine", "offline"],
    "graph remove": Campaign.pair,
    "import": Campaign.book,
    "party add": lambda c: [c.any([c.entity("characters"), "Zzmask"])],
    "party at": lambda c: [c.any([c.entity(), "Zzmask"])],
    "party name": lambda c: [c.any([c.word("New"), c.entity("factions")])],
    "party remove": lambda c: [c.any(["Wren", "Zzorvath", "Bram"])],
    "proposals approve": lambda c: [c.any(c.pending)],
    "proposals reject": lambda c: [c.any(c.pending)],
    "proposals restore": lambda c: [c.any(c.rejected)],
    "reject-ingest": lambda c: ["one"],
    "review": lambda c: [],
    "scenes add": lambda c: ["one", "--lines", c.any("1245"), "--event", c.entity("events")],
    "scenes delete": lambda c: [c.scene()],
    "scenes edit": lambda c: [
        c.scene(),
        *c.any([["--event", c.entity("events")], ["--lines", "6"]]),
    ],
    "sources remove": lambda c: ["one"],
    "sources set": lambda c: ["one", "--title", "The night of Zzorvath"],
    "threads add": lambda c: [c.word("Zz"), "It is zzgrim.", "--secret", "--about", c.entity()],
    "threads advance": lambda c: [c.entity("threads"), "It went on."],
    "threads close": lambda c: [c.entity("threads")],
    "threads reopen": lambda c: [c.entity("threads")],
    "timeline add": lambda c: [c.word("Zz"), "--secret", "--text", "It was zzgrim."],
    "timeline compile": lambda c: [c.entity("events")],
    "timeline next": lambda c: [],
    "timeline set": lambda c: [c.entity("events"), "--text", "It rained."],
    "undo": lambda c: c.any([[], [c.any("2345")]]),
    "wiki describe": lambda c: ["Zzorvath rules here.", "--tag", c.word("zz")],
}
OFTEN = ["entities delete", "entities merge", "entities rename", "facts move", "facts retract"]


def test_every_command_that_previews_a_change_is_among_the_edits():
    assert commands_with("--dry-run") - {"publish"} <= EDITS.keys()


def players_see(*commands):
    return "".join(cli(*command, "--as", "players").out for command in commands).lower()


def pictures_seen(table):
    with table.open() as wiki:
        canon = Canon(wiki, View(PLAYERS))
        ids = [row.id for row in wiki.index.listing()]
        embedded = (notes.pictures for notes in map(canon.notes, ids) if notes)
        return {*map(canon.image, ids)}.union(*embedded)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 3))))
def test_no_sequence_of_edits_shows_a_secret_or_hides_a_public_fact(table, seed):
    for path, data in CANON.items():
        table.write(f"{path}.yaml", yaml.safe_dump(data))
    for entity_id, text in NOTES.items():
        table.write(f"{entity_id}.notes.md", text)
    (table.root / "assets").mkdir()
    for path, colour in PICTURES.items():
        Image.new("RGB", (2, 2), colour).save(table.root / path)
    table.write(".wiki-context.yaml", "party: Hand\n")
    table.propose("one", GAME, READING)
    cli("sources", "set", "one", "--shared")
    shutil.rmtree(table.root / ".wiki-state/history")
    campaign, done = Campaign(table, seed), []
    # Between them, the usual seeds run every command.
    names = [*list(EDITS)[seed % 3 :: 3], *OFTEN, *campaign.random.choices(list(EDITS), k=2)]
    campaign.random.shuffle(names)
    campaign.look()
    for name in names:
        if campaign.facts:
            done.append([*name.split(), *EDITS[name](campaign)])
            result = cli(*done[-1], "--yes", code=None)
            assert result.code != 2, result
        campaign.look()
        seen = players_see(["export", "json"], ["search", "GM", "--json", "--kind", "passage"])
        assert re.findall(r".{0,60}zz\w+", seen) == [], done
        assert "assets/dark.png" not in pictures_seen(table), done
        stored = [f.text for f in campaign.facts if not f.drawn_from]
        stored += [scene.summary or "" for scene in campaign.scenes if scene.id == "s-1"]
        assert [t for t in stored if " pp" in t and t.lower() not in seen] == [], done
    seen = players_see(
        ["search", "zzsoul zzbones zzdusk zzlair zzlimp ppturnips", "--json"],
        ["context", "Odo, Wren, Bram and the Hand"],
        ["brief"],
        ["export", "markdown"],
        ["export", "sillytavern"],
        ["graph", "--links"],
    )
    players_see(["export", "site", "--output", "site"])
    seen += " ".join(f"{page} {page.read_text()}" for page in Path("site").rglob("*.html")).lower()
    assert re.findall(r".{0,60}\bzz\w+", seen) == [], done
