"""Saying by hand how things stand: threads, the party, and attributes."""

import pytest
from support import cli
from three_games import at, told, write


def threads(*flags):
    return {row["entity"]: row for row in cli("threads", *flags, "--json").json}


def now(name, *view):
    return cli("entities", "show", name, "--json", *view).json["now"]


def members(*view):
    return cli("party", "--json", *view).json["party"]


def test_a_thread_is_opened_advanced_closed_and_reopened_each_in_its_game(played):
    cli("threads", "add", "Boat", "They need one.", "--kind", "quest", "--source", "game-1")
    assert threads()["Boat"]["quiet"] == 2
    cli("threads", "advance", "Boat", "Oda has one.", "--source", "game-2")
    cli("threads", "close", "boat", "It sank.", "--failed")
    assert "Boat" not in threads()
    row = threads("--all")["Boat"]
    assert (row["id"], row["kind"], row["progress"]) == ("threads/boat", "quest", "failed")
    assert threads("--until", "game-2")["Boat"]["latest"] == "Oda has one."
    assert "threads reopen boat" in cli("threads", "advance", "Boat", "More.", code=1).err
    cli("threads", "reopen", "Boat")
    assert threads()["Boat"]["quiet"] == 0


def test_a_fact_about_a_thread_moves_it_on(played):
    cli("facts", "add", "Oda", "Oda saw a torch.", "--about", "Arson", "--source", "game-2")
    assert [threads()["Arson"][key] for key in ("latest", "quiet")] == ["Oda saw a torch.", 1]
    cli(
        "facts",
        "add",
        "Oda",
        "It was a lamp.",
        "--ends",
        played.facts("Bell")[0]["id"],
        "--source",
        "game-3",
    )
    assert threads()["Bell"]["latest"] == "It was a lamp."


def test_a_game_that_awaits_review_makes_no_thread_quieter(played):
    played.ingest("unread", "GM: Hello.\nANNA: Hi.\n", "--date", "2026-04-01")
    assert threads()["Bell"]["quiet"] == 0
    assert "not all in the wiki" in cli("brief").err


DONE, OPEN = {"sets": {"progress": "done"}}, {"sets": {"progress": "open"}}


@pytest.mark.parametrize(
    ("facts", "is_open"),
    [
        ([told("Shut.", 3, **DONE), told("Begun.", 1, **OPEN)], False),
        ([told("Again.", 3, **OPEN), told("Shut.", 2, **DONE)], True),
        ([told("Again.", 3, 9, **OPEN), told("Shut.", 3, 8, **DONE)], True),
        ([told("Shut.", 3, **DONE), {"text": "Again.", **OPEN}], True),
        ([told("Shut.", 3, **DONE, status="hearsay")], True),
        ([told("Shut.", 2, **DONE, id="shut"), told("Not so.", 3, ends=["shut"])], True),
        ([told("Begun.", 1), told("Shut.", 3, **DONE, secret=True)], True),
    ],
)
def test_the_open_threads_are_those_that_the_full_list_has_as_open(played, facts, is_open):
    write(played, "threads/odd", facts)
    assert ("Odd" in threads("--as", "players")) == is_open
    assert (threads("--all", "--as", "players")["Odd"]["progress"] == "open") == is_open


@pytest.mark.parametrize(
    ("command", "code", "said"),
    [
        ("threads close Ars", 1, 'Did you mean "Arson"'),
        ("threads close Wren", 1, "No thread is called"),
        ("threads close Arson failed", 2, "--failed"),
        ("threads close Arson --done --dropped", 2, "only one"),
        ("threads add Arson", 1, "already"),
        ("party remove Oda", 1, "not in Company"),
        ("party add Wrenn", 1, 'Did you mean "Wren"'),
        ("entities set Arson progress=dun", 1, "unknown progress"),
        ("entities set Gust location=Inn", 1, "No entity is called"),
        ("entities set Oda priority=9 --source game-1", 1, "--source dates only"),
    ],
)
def test_a_slip_changes_nothing(played, command, code, said):
    before = played.files()
    assert said in cli(*command.split(), code=code).err
    assert played.files() == before


def test_members_come_and_go_and_the_party_keeps_them_through_a_new_name(played):
    cli("party", "add", "Pim", "Tam")
    cli("party", "remove", "Bram")
    cli("entities", "set", "Wren", "state=departed")
    cli("party", "name", "The Lamplighters")
    assert members() == ["Pim", "Tam"]
    assert played.yaml(".wiki-context.yaml")["party"] == "factions/the-lamplighters"
    cli("party", "add", "Bram", "Wren")
    assert members() == ["Bram", "Pim", "Tam", "Wren"]
    assert "Pim" not in members("--until", "game-2")


def test_setting_an_attribute_writes_a_dated_fact(played):
    assert "--ends" in cli("entities", "set", "Key", "holder=bram", "location=Inn").err
    cli("entities", "set", "Key", "holder=Oda")
    assert now("Key") == {"location": "Inn", "holder": "Oda"}
    assert now("Key", "--until", "game-2") == {"holder": "Skarn"}
    assert [f["text"] for f in played.facts("Key") if f["former"]] == ["Bram has Key."]
    assert "Nothing would change" in cli("entities", "set", "Key", "holder=Oda").err
    cli("entities", "set", "Key", "location=")
    cli("entities", "set", "Arson", "progress=solved", "kind=debt")
    assert (now("Key"), now("Arson")) == ({"holder": "Oda"}, {"kind": "debt", "progress": "done"})


def test_a_state_takes_effect_whatever_set_it_before(played):
    cli("entities", "set", "Corvin", "state=active")
    assert "Corvin" in members()
    played.write("sources/book/info.yaml", "source_type: lorebook\nsession_date: 2030-01-01\n")
    facts = [{"text": "Old.", "source_id": "book"}, {"text": "Lost.", "sets": {"state": "missing"}}]
    write(played, "characters/tam", facts)
    cli("entities", "set", "Tam", "state=deceased")
    assert now("Tam") == {"state": "deceased"}


def test_what_follows_from_a_secret_is_secret(played):
    write(played, "characters/tam", ["Tam sings.", at("Tam hides.", 2, "Cellar", secret=True)])
    assert "secret too" in cli("entities", "set", "Tam", "location=Inn").err
    assert (now("Tam"), now("Tam", "--as", "players")) == ({"location": "Inn"}, {})


@pytest.mark.parametrize(
    "command",
    [
        "threads advance Plot Onward.",
        "threads close Plot",
        "party add Plot",
        "entities set Plot location=Inn",
    ],
)
def test_a_step_does_not_reveal_what_only_secrets_have_told_of(played, command):
    write(played, "threads/plot", [told("It brews.", 1, secret=True)], created_by_ingest="game-1")
    assert "secret too" in cli(*command.split()).err
    assert "Plot" not in cli("entities", "list", "--as", "players").out


def test_entities_are_listed_by_how_they_stand(played):
    write(played, "characters/tam", [], state="deceased")

    def listed(*where, view=()):
        flags = [word for condition in where for word in ("--where", condition)]
        return [e["entity"] for e in cli("entities", "list", *flags, *view, "--json").json]

    assert listed("state=dead") == ["Corvin", "Skarn", "Tam"]
    assert listed("location=gullwick", "state=active") == ["Inn", "Lighthouse", "Reeve"]
    assert (listed("progress=open"), listed("holder=")) == (["Arson", "Bell"], ["Key"])
    assert listed("holder=Skarn", view=("--until", "game-2")) == ["Key"]
    assert "March" in listed("state=alive")


def test_a_part_of_a_name_opens_the_one_entity_in_view_that_has_it(table):
    names = {"marion": "Marion Lavorre", "jester": "Jester Lavorre", "dog": "Jester's dog"}
    for slug, name in names.items():
        table.write(f"characters/x-{slug}.yaml", f"entity: {name}\n")
    table.write("characters/spy.yaml", "entity: Marius\nsecret: true\n")
    table.write("locations/inn.yaml", "entity: The Leaky Tap\naliases: [{name: Den, secret: true}]")

    def opened(part, *view):
        return cli("entities", "show", part, "--json", *view).json["entity"]

    assert [opened("jester"), opened("leak")] == ["Jester Lavorre", "The Leaky Tap"]
    assert "Jester Lavorre or Marion Lavorre" in cli("entities", "show", "Lavorre", code=1).err
    assert "Marius" in cli("entities", "show", "Mari", code=1).err
    assert opened("Mari", "--as", "players") == "Marion Lavorre"
    assert "No entity" in cli("entities", "show", "De", "--as", "players", code=1).err
    cli("entities", "list", "--as", "Jester", code=1)


def test_a_part_of_a_name_means_the_thing_before_a_thread_about_it(played):
    write(played, "items/drowsing-horn", ["It is loud."])
    write(played, "threads/blow-the-horn-twice", ["They must."])
    assert cli("entities", "show", "horn", "--json").json["id"] == "items/drowsing-horn"
    assert cli("entities", "show", "twice", "--json").json["category"] == "threads"


def test_naming_the_party_parts_no_key_from_its_example(table):
    before = table.text(".wiki-context.yaml")
    cli("party", "add", "Wren")
    assert before[before.index("recurring_speakers:") :] in table.text(".wiki-context.yaml")
