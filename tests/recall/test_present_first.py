"""Whatever recalls lore gives how things stand before how they stood."""

import pytest
from support import cli
from three_games import at, told, write

from auto_lorebook import Lorebook
from auto_lorebook.app.unattended import Unattended
from auto_lorebook.chat.agent import Agent
from auto_lorebook.mcp.tools import Tools

FREE, HELD = "The party paid, and he went free.", "Gustav is locked up for his debts."
LINES = ["(Now) location: Trost", FREE, "Gustav owns a carnival.", f"(Formerly) {HELD}"]


def found(query, *view):
    hits = cli("search", query, "--kind", "fact", "--json", *view).json
    return [(hit["text"], hit["former"]) for hit in hits]


@pytest.mark.parametrize("query", ["Is Gustav still locked up?", "who is locked up"])
def test_what_ended_a_fact_outranks_it(played, query):
    assert found(query)[:2] == [(FREE, False), (HELD, True)]
    assert found(query, "--until", "game-2")[0] == (HELD, False)
    cli("facts", "edit", played.facts("Gustav")[2]["id"], "--secret")
    assert found(query, "--as", "players")[0] == (HELD, False)
    assert (FREE, False) not in found(query, "--as", "players")


def test_a_new_value_outranks_the_old_when_the_present_is_asked_for(played):
    write(played, "characters/tam", [at("Tam is jailed.", 1, "Cellar"), at("He ran.", 2, "Inn")])
    assert found("Is Tam still jailed?")[0][0] == "He ran."
    assert found("Why was Tam jailed?")[0][0] == "Tam is jailed."


def test_the_later_of_two_equal_facts_comes_first(played):
    said = [told("Tam wears red.", 1), told("Tam wears blue.", 3), told("Tam wears green.", 2)]
    write(played, "characters/tam", said)
    order = ["Tam wears blue.", "Tam wears green.", "Tam wears red."]
    assert [text for text, _ in found("what Tam wears")[:3]] == order
    assert cli("context", "Tam").out.splitlines()[1:4] == [f"- {text}" for text in order]


def test_context_mcp_and_python_put_the_past_last(played):
    text = cli("context", "Is Gustav locked up?", "--json").json["text"]
    assert [line.removeprefix("- ") for line in text.splitlines()[1:5]] == LINES
    entity = Tools(Agent(played.root, "Narrator", None, None, None), Unattended()).get_entity("Gus")
    assert list(entity).index("now") < list(entity).index("facts")
    assert [fact["former"] for fact in entity["facts"]] == [False, False, True]
    gustav = Lorebook.open(played.root).view("gm").entity("Gustav")
    assert (gustav.now, gustav.facts[-1].text) == ({"location": "Trost"}, HELD)
    assert gustav.facts[-1].former and hash(gustav)


def test_an_answer_is_given_the_present_first_and_may_not_pass_off_the_past(played, server):
    server.answer = lambda call: {"sentences": [{"text": "Gustav is locked up.", "facts": [3]}]}
    answer = cli("ask", "Is Gustav still locked up?", "--json").json["answer"]
    assert answer == "Gustav is locked up. (This is no longer so.)"
    evidence = f"1. Gustav: (Now) location: Trost.\n2. Gustav: {FREE}\n3. (formerly) {HELD}"
    assert evidence in server.calls[0].body["messages"][-1]["content"]


def test_the_labels_survive_an_export_and_are_known_on_its_return(played, tmp_path):
    cli("facts", "add", "Oda", "She choked.", "--set", "state=dead", "--secret")
    cli("export", "sillytavern", "--output", "book.json")
    cli("entities", "set", "Gustav", "location=Inn")
    before = played.names()
    cli("import", "book.json", "--yes")
    assert played.names() == before

    cli("wiki", "use", tmp_path / "other")
    cli("import", "book.json", "--yes")
    facts = cli("entities", "show", "Gustav", "--json").json["facts"]
    assert [fact["text"] for fact in facts] == [*LINES[1:], "Location: Trost"]
    assert facts[-1]["sets"] == {"location": "Trost"}
    assert "deceased" in cli("entities", "show", "Oda").out
    assert "deceased" not in cli("entities", "show", "Oda", "--as", "players").out
