import json
from xml.etree import ElementTree

import pytest
from support import Terminal, built_once, cli


@pytest.fixture
@built_once
def town(table):
    for name in ("Wren", "Maren", "Corvin", "Ida"):
        cli("entities", "new", name)
    cli("entities", "new", "Wardens", "--category", "factions")
    return table


def edges(*flags):
    found = cli("graph", "--json", *flags).json["edges"]
    return {(e["from"].split("/")[1], e["type"], e["to"].split("/")[1], e["status"]) for e in found}


def test_a_neighbourhood_is_a_tree_and_a_path_follows_edges_either_way(town):
    cli("graph", "add", "Wren", "Maren", "--type", "apprentice")
    cli("graph", "add", "Maren", "Wardens", "--type", "founder", "--reason", "after the flood")
    cli("graph", "add", "Corvin", "Wardens", "--type", "enemy", "--visibility", "secret")
    assert cli("graph", "Wren", "--depth", "3").out == (
        "Wren\n"
        "└─ apprentice → Maren\n"
        "   └─ founder → Wardens  after the flood\n"
        "      └─ ← enemy (secret): Corvin\n"
    )
    assert "Wardens" not in cli("graph", "Wren", "--depth", "1").out
    path = cli("graph", "path", "Wren", "Corvin", "--json").json
    assert [edge["type"] for edge in path] == ["apprentice", "founder", "enemy"]
    assert "No chain" in cli("graph", "path", "Wren", "Corvin", "--as", "players", code=1).err
    cli("facts", "add", "Ida", "She sells bread to Wren.")
    cli("graph", "path", "Maren", "Ida", code=1)
    assert "named with — Ida" in cli("graph", "path", "Maren", "Ida", "--links").out


def test_a_change_of_status_is_history_and_other_edits_are_corrections(town):
    town.ingest("one", "GM: A.\nBEN: B.\n", "--date", "2026-01-01")
    town.ingest("two", "GM: C.\nBEN: D.\n", "--date", "2026-02-01")
    cli("timeline", "add", "Trial", "--date", "1492")
    cli("graph", "add", "Wren", "Wardens", "--type", "memebr")
    cli("graph", "edit", "Wren", "Wardens", "--status", "broken", "--event", "Trial")
    cli("graph", "edit", "Wren", "Wardens", "--new-type", "member", "--reason", "cast out")
    assert town.said("Wren") == [
        "Wren → Wardens: member",
        "Wren → Wardens: member, broken (cast out)",
    ]
    assert edges() == {("wren", "member", "wardens", "broken")}
    assert edges("--until", "one") == {("wren", "member", "wardens", "active")}
    steps = cli("graph", "history", "Wardens", "Wren", "--json").json
    assert [(s["status"], s["event"]) for s in steps] == [
        ("active", None),
        ("broken", "events/trial"),
    ]
    cli("graph", "edit", "Wren", "Wardens", "--status", "active")
    assert edges() == {("wren", "member", "wardens", "active")}
    cli("graph", "edit", "Wren", "Wardens", "--visibility", "secret")
    assert edges("--as", "players") == set()
    assert "Swap" in cli("graph", "remove", "Wardens", "Wren", code=1).err
    cli("graph", "remove", "Wren", "Wardens")
    assert town.said("Wren") == []


def test_a_step_with_no_source_follows_one_from_the_first_game(town):
    town.ingest("one")
    town.write(
        "characters/oda.yaml",
        "entity: Oda\nfacts:\n"
        "- {text: They met., source_id: one, relation: {to: Wren, type: ally}}\n"
        "- {text: They fell out., relation: {to: Wren, type: ally, status: broken}}\n",
    )
    assert edges() == {("oda", "ally", "wren", "broken")}


def test_dated_events_order_a_history_however_it_was_entered(town):
    for name, year, status in (("Feud", 20, "broken"), ("Oath", 10, "active")):
        cli("timeline", "add", name, "--date", year)
        cli("graph", "add", "Wren", "Ida", "--type", "ally", "--status", status, "--event", name)
    assert edges() == {("wren", "ally", "ida", "broken")}


def test_hostile_names_stay_labels_in_every_format(town):
    name = 'A"] --> <b>x</b> \\" ; %%{init}%% & \x1b'
    town.write("characters/odd.yaml", f"entity: {json.dumps(name)}\n")
    cli("graph", "add", "characters/odd", "Wren", "--type", 'x"|y')
    mermaid = cli("graph", "export", "mermaid").out.splitlines()
    assert [line.count('"') for line in mermaid] == [0, 2, 2, 2]
    assert "<" not in "".join(mermaid) and "%" not in "".join(mermaid)
    assert r'[label="A\"] --> <b>x</b> \\\" ;' in cli("graph", "export", "dot").out
    cli("graph", "export", "graphml", "--output", "g.graphml")
    texts = [element.text for element in ElementTree.parse("g.graphml").iter()]
    assert name.replace("\x1b", "\ufffd") in texts and 'x"|y' in texts
    assert cli("graph", "export", "json").json["nodes"][0]["entity"] == name


def test_extend_proposes_once_and_says_what_it_skipped(town):
    town.ingest("one", "GM: A.\nBEN: B.\n")
    cli("facts", "add", "Wren", "She is the daughter of Maren.")
    cli(
        "facts",
        "add",
        "Ida",
        "Corvin never joined the Wardens. Corvin is no longer an ally of Ida.",
    )
    cli("facts", "add", "Ida", "She bakes.")
    cli(
        "scenes", "add", "one", "--lines", "1", "--event", "Feud", "--summary", "Corvin hired Wren."
    )
    cli("scenes", "add", "one", "--lines", "2", "--event", "Feud", "--later", "--name", "Bare")
    asked = cli("graph", "extend", code=1).err
    assert "3 relations to review" in asked and "1 scene with no summary (Bare)" in asked
    assert edges() == set()
    assert "3 graphed already" in cli("graph", "extend", "--yes").err
    assert edges() == {
        ("wren", "daughter", "maren", "active"),
        ("corvin", "ally", "ida", "resolved"),
        ("corvin", "employer", "wren", "active"),
    }
    assert town.said("Wren") == ["She is the daughter of Maren."]
    assert cli("graph", "history", "Corvin", "Wren", "--json").json[0]["event"] == "events/feud"
    cli("check")


def test_build_keeps_hand_edits_and_brings_back_nothing(town):
    cli("facts", "add", "Wren", "She is the daughter of Maren.")
    cli("facts", "add", "Ida", "Corvin joined the Wardens.")
    cli("graph", "add", "Ida", "Wren", "--type", "friend")
    cli("graph", "build", "--yes")
    cli("graph", "edit", "Wren", "Maren", "--new-type", "ward")
    cli("graph", "remove", "Corvin", "Wardens")
    before = town.files()
    cli("graph", "build", "--yes")
    assert town.files() == before and len(edges()) == 2


def test_a_relation_hides_and_goes_with_the_fact_that_it_came_from(town):
    fact = cli("facts", "add", "Ida", "Corvin joined the Wardens.").out.strip()
    cli("graph", "extend", "--yes")
    assert len(edges("--as", "players")) == 1
    cli("facts", "edit", fact, "--secret")
    assert edges("--as", "players") == set()
    cli("facts", "retract", fact)
    assert edges() == set()


def test_review_by_keyboard(town):
    cli("facts", "add", "Corvin", "Corvin joined the Wardens.")
    cli("facts", "add", "Ida", "Ida hates Wren.")
    cli("facts", "add", "Wren", "Wren serves Maren.")
    screen = Terminal("graph", "extend").sees("Corvin → Wardens")
    screen.sees("Ida → Wren: enemy").press("ro", "swap ends")
    screen.press("s", "Wren → Ida").press("e1", "Type")
    screen.press("\x15rival\re4old debt\r", "rival (old debt)").press("a", "Wren → Maren")
    screen.settles().press("l\r", "last one")
    assert screen.press("q").ends() == 0
    assert edges() == {("wren", "rival", "ida", "active")}
    assert [s["type"] for s in cli("graph", "build", "--json").json["proposed"]] == ["serves"]


def test_a_model_relates_only_names_in_the_passage_and_is_not_paid_twice(town, server):
    cli("facts", "add", "Wren", "The Wardens threw her out for smuggling.")
    tie = {
        "passage": 1,
        "source": "Wren",
        "type": "Member",
        "status": "broken",
        "reason": "smuggling",
    }
    server.answer = lambda call: {
        "relations": [tie | {"target": t} for t in ("the Wardens", "Ida")]
    }
    cli("graph", "extend", "--yes")
    cli("graph", "extend", "--yes")
    assert edges() == {("wren", "member", "wardens", "broken")} and len(server.calls) == 1


def test_a_change_with_a_source_does_not_reach_back_before_it(town):
    town.ingest("one", "GM: A.\nBEN: B.\n", "--date", "2026-01-01")
    town.ingest("two", "GM: C.\nBEN: D.\n", "--date", "2026-02-01")
    cli("graph", "add", "Wren", "Ida", "--type", "friend")
    cli("graph", "edit", "Wren", "Ida", "--new-type", "killer", "--source", "two")
    assert edges("--until", "one") == {("wren", "friend", "ida", "active")}
    assert edges() == {("wren", "friend", "ida", "evolved"), ("wren", "killer", "ida", "active")}


def test_a_question_or_a_supposition_is_no_relation(town):
    cli("facts", "add", "Ida", "Is Wren the daughter of Maren? Nobody knows if Corvin serves Ida.")
    assert cli("graph", "extend", "--json").json["proposed"] == []
