"""A view is built from a list of what may be shown, and follows a secret wherever it shows."""

from typing import get_args

import pytest
from pydantic import create_model
from support import cli, players_see

from auto_lorebook.lore.entity import Entity, Fact
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import Setting, SourceInfo
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import FIELDS, SeenEntity, SeenFact, build


def records_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, Record):
        yield annotation
    for part in get_args(annotation):
        yield from records_in(part)


def test_every_stored_field_is_classified_once():
    due = [Entity, SourceInfo, Setting]
    for record in due:
        fields = FIELDS[record]
        listed = f"{fields.safe} {fields.judged} {fields.private}".split()
        assert sorted(listed) == sorted(record.model_fields), record
        shown = (f for name, f in record.model_fields.items() if name not in fields.private.split())
        due += {part for field in shown for part in records_in(field.annotation)} - set(due)
    assert set(due) == FIELDS.keys()


def test_a_field_that_nobody_has_classified_reaches_no_view():
    wider = create_model("Wider", __base__=Setting, body=(str, ""))
    seen = build(wider, wider(body="zabbit"), restricted=True, name=None, description=None)
    assert seen.body == ""


@pytest.mark.parametrize("view", [View(), View(PLAYERS)])
def test_a_view_returns_types_of_its_own(table, view):
    table.write("characters/odo.yaml", "entity: Odo\nfacts: [Odo sings.]\n")
    with table.open() as wiki:
        seen = Canon(wiki, view).find("Odo")
        assert (type(seen), type(seen.facts[0])) == (SeenEntity, SeenFact)
        assert type(wiki.find("Odo").facts[0]) is Fact


def test_a_hidden_name_shows_in_no_other_name_id_or_hint(table):
    table.ingest("zorvath-night", "GM: The stranger rows.\nGM: Hush.\n")
    table.write("characters/zorvath.yaml", "entity: Zorvath\nsecret: true\n")
    table.write("locations/crypt.yaml", "entity: Zorvath's Crypt\nfacts: [It is damp.]\n")
    table.write("characters/odo.yaml", "entity: Odo\nfacts: [Odo met the Stranger.]\n")
    table.write(
        "characters/zorvath-in-disguise.yaml",
        "entity: Stranger\nfacts:\n  - {text: He rows., source_id: zorvath-night, "
        "relation: {to: Odo, type: friend}}\n",
    )
    view = ("--as", "players")
    commands = [["entities", "list", "--sort", "changed"], ["graph"], ["search", "rows"]]
    commands += [["entities", "show", name] for name in ("Odo", "characters/stranger")]
    seen = [players_see(), *(cli(*words, *view, "--json").out for words in commands)]
    assert all("characters/stranger" in text for text in seen)
    seen.append(cli("entities", "show", "Zorvat", *view, code=1).err)
    assert "zorvath" not in " ".join(seen).lower() and "damp" not in seen[0]


@pytest.mark.parametrize(
    ("public", "is_known"),
    [
        ("She rings the Drowned Bell.", False),
        ("She killed a wolf.", False),
        ("Odo drowned kittens.", False),
        ("Odo's brother died.", False),
        ("Odo was nearly killed.", False),
        ("Odo is missing.", False),
        ("Odo was killed at the ford.", True),
        ("She died in the spring.", True),
        ("A wolf killed Odo.", True),
    ],
)
def test_a_death_shows_only_once_a_public_fact_tells_of_it(table, public, is_known):
    facts = f'["{public}", {{text: She lies under the font., secret: true}}]'
    table.write("characters/odo.yaml", f"entity: Odo\nstate: deceased\nfacts: {facts}\n")
    assert ("deceased" in players_see()) == is_known


def test_no_quote_or_passage_shows_a_secret_typed_by_hand_or_a_secret_scene(table):
    lines = [
        "Maren keeps the lighthouse. She drowned the old bishop there.",
        "Maren goes to the cellar, where she buries a vermilion casket.",
        "Maren owns a parrot.",
        "Later they learn that the old bishop was drowned.",
    ]
    table.ingest("one", "".join(f"GM: {line}\n" for line in lines))
    cli("sources", "set", "one", "--shared")
    facts = "".join(
        f"  - {{text: F{n}., source_id: one, locator: line {n}, raw_transcript_span: '{said}'}}\n"
        for n, said in enumerate(lines, 1)
    )
    table.write("characters/maren.yaml", f"entity: Maren\nfacts:\n{facts}")
    search = ("search", "Maren", "--kind", "passage", "--json", "--as", "players")
    assert "bishop" in cli(*search).out  # so that an answer is kept, and has to be dropped
    table.write(
        "events/night.yaml",
        "entity: Night\nscenes: [{source_id: one, locator: lines 2-2, secret: true}]\n"
        "facts: [{text: She drowned the old bishop there., secret: true}]\n",
    )
    for seen in (players_see(), cli(*search).out):
        assert "parrot" in seen and "bishop" not in seen and "vermilion" not in seen


def test_a_commit_message_leaves_out_a_title_with_a_hidden_name(table, monkeypatch):
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{who}_EMAIL", "test@example.org")
    table.write("characters/qorvax.yaml", "entity: Qorvax\nsecret: true\n")
    table.git("init")
    table.propose()
    cli("sources", "set", "one", "--title", "The night of Qorvax")
    cli("review", "--yes", "--commit")
    assert table.git("log", "--format=%s").stdout == "Learn 5 facts from 1 source\n"
