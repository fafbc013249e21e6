"""Lore arrives when people talk as they do at a table."""

import json

import pytest
import yaml
from model_server import Raw
from support import cli


def write(table, entity_id, name, *facts, **fields):
    table.write(f"{entity_id}.yaml", yaml.safe_dump({"entity": name, "facts": [*facts], **fields}))


def context(text, *flags):
    return cli("context", text, "--json", *flags).json


def by_keyword(text, *flags):
    return [e["entity"] for e in context(text, *flags)["selected"] if "keyword" in e["reason"]]


def texts(query, *flags):
    return [hit["text"] for hit in cli("search", query, "--json", *flags).json]


@pytest.fixture
def town(table):
    write(table, "characters/odo", "Odo Clay", "Odo brews tea.", "Odo snores.")
    write(table, "characters/wren", "Wren Ashby", "Wren was born at sea.")
    aunt = {"text": "Ilse is Wren's aunt.", "relation": {"to": "Wren Ashby", "type": "aunt of"}}
    write(table, "characters/ilse", "Ilse Ashby", aunt, "Ilse dwells in a windmill.")
    write(table, "characters/bram", "Captain Bram", "Bram stole the ferry.", "Bram limps.")
    write(table, "characters/hal", "Hal", "Hal lives over the forge.")
    return table


@pytest.mark.parametrize(
    ("text", "called"),
    [
        ("Odo pours.", ["Odo Clay"]),
        ("odo pours", ["Odo Clay"]),
        ("We wave to Clay.", ["Odo Clay"]),
        ("We buy a clay pot.", []),
        ("An Ashby comes in.", []),
        ("Aye, Captain.", []),
        ("Is that Bram's?", ["Captain Bram"]),
    ],
)
def test_a_first_name_or_surname_calls_for_the_only_one_who_has_it(town, text, called):
    assert by_keyword(text) == called


def test_a_hidden_namesake_neither_blocks_a_short_name_nor_answers_to_it(town):
    write(town, "characters/spy", "Odo Marsh", "He spies.", secret=True)
    assert by_keyword("Odo pours.") == []
    assert by_keyword("Odo pours.", "--as", "players") == ["Odo Clay"]
    assert context("Marsh pours.", "--as", "players")["text"] == ""


def test_the_only_bell_is_the_bell(town):
    write(town, "items/bell", "Drowsing Bell", "It is bronze.", "It went missing in spring.")
    write(town, "characters/monk", "Pike", "Pike lives near where the Drowsing Bell was cast.")
    write(town, "items/other", "Bell of the Deep", "It drowns ships.", secret=True)
    players = ("--as", "players")
    assert texts("where is the bell", *players)[0] == "It went missing in spring."
    told = context("Captain Bram limps off the stolen ferry with the bell.", *players)["text"]
    assert "It is bronze." in told
    assert "drowns" not in told


def test_who_is_dead_finds_those_whose_state_says_so(town):
    fell = {"text": "Tam fell from the mast.", "sets": {"state": "deceased"}}
    write(town, "characters/tam", "Tam", fell)
    write(town, "characters/lord", "Lord Ash", "Lord Ash wants Wren dead.")
    assert texts("who is dead")[0] == fell["text"]


def test_a_keyword_adds_to_the_name_except_in_an_imported_book(town, tmp_path):
    cli("entities", "set", "Hal", "keywords=anvil")
    assert by_keyword("Hal waves.") == by_keyword("An anvil rings.") == ["Hal"]
    entry = {"uid": 0, "comment": "Kraken", "key": ["tentacle"], "content": "It sinks galleons."}
    (tmp_path / "book.json").write_text(json.dumps({"entries": {"0": entry}}))
    cli("import", tmp_path / "book.json", "--yes")
    assert by_keyword("A tentacle!") == ["Kraken"]
    assert context("What sinks galleons? The Kraken?")["text"] == ""


def test_a_question_without_a_name_finds_its_answer_and_small_talk_nothing(town):
    [entry, *_] = context("Who was the man who robbed the boat?")["selected"]
    assert (entry["entity"], entry["reason"]) == ("Captain Bram", "search")
    assert "Bram stole the ferry." in entry["text"]
    assert context("Sorry I am late. Whose turn is it?")["text"] == ""


def test_what_search_finds_comes_before_the_rest_of_a_named_entity(town):
    write(town, "characters/odo", "Odo Clay", *(f"Odo has mug number {n}." for n in range(60)))
    found = context("Odo asks who stole the ferry.", "--budget", 80)
    assert "Bram stole the ferry." in found["text"]
    assert found["selected"][0]["entity"] == "Odo Clay"


def test_a_second_step_is_taken_but_never_through_a_secret(town):
    assert "Ilse dwells in a windmill." in texts("Where does Wren's aunt live?")[:2]
    before = texts("Where does Wren's rival live?", "--as", "players")
    cli("facts", "add", "Hal", "Hal is Wren's rival.", "--about", "Wren Ashby", "--secret")
    assert "Hal lives over the forge." in texts("Where does Wren's rival live?")[:2]
    assert texts("Where does Wren's rival live?", "--as", "players") == before


def test_facts_come_before_the_talk_that_has_more_of_the_words(town):
    town.ingest("one", "GM: Who stole the old ferry at night, you ask? Nobody knows.\n" * 200)
    kinds = [
        hit["kind"] for hit in cli("search", "who stole the old ferry at night", "--json").json
    ]
    assert kinds[:2] == ["fact", "passage"]


def test_an_english_word_is_not_taken_for_a_misspelt_name(town):
    write(town, "locations/peak", "Grey Peak", "It is tall.")
    assert texts("does anyone speak") == []
    assert texts("gray peek pesk")[0] == "Grey Peak"


def test_documents_and_scenes_are_sent_only_to_a_view_that_may_read_them(town):
    town.ingest("gazetteer", "The saltworks of Brinemouth boil seawater in copper pans.\n")
    town.ingest("one", "GM: The saltworks of Brinemouth are loud.\nBEN: Yes.\nGM: Very.\n")
    scenes = [
        {"name": "Dawn", "summary": "A heron ate the saltworks key."},
        {"name": "Dusk", "summary": "A smuggler bought the saltworks.", "secret": True},
    ]
    write(town, "events/visit", "The visit", scenes=scenes)
    asked = "What happens at the saltworks of Brinemouth?"
    everything, public = context(asked)["text"], context(asked, "--as", "players")["text"]
    assert all(words in everything for words in ("copper pans", "A heron", "(Secret) A smuggler"))
    assert "loud" not in everything
    assert "A heron" in public
    assert "copper" not in public
    assert "smuggler" not in public
    assert texts("smuggler", "--as", "players") == []
    cli("sources", "set", "gazetteer", "--shared")
    assert "copper pans" in context(asked, "--as", "players")["text"]


def test_the_date_is_that_of_the_latest_event_in_view(town):
    assert context("Hello.")["date"] is None
    write(town, "events/fair", "The fair", "It rained.", date="1492-3-4")
    write(town, "events/coup", "The coup", "It failed.", date="1492-11", secret=True)
    assert context("Hello.")["text"] == "The date in the story is November 1492.\n"
    assert context("Hello.", "--as", "players")["date"] == "4 March 1492"
    assert context("Hello.", "--budget", 3)["tokens"] == 0


def test_a_fact_has_its_own_keywords_pin_and_switch(town):
    facts = [
        {"text": "Hal fears bees.", "activation": {"keywords": ["buzz"]}},
        {"text": "Hal never lies.", "activation": {"pinned": True}},
        {"text": "Hal was a spy.", "activation": {"enabled": False}},
        {"text": "Hal hums.", "secret": True, "activation": {"pinned": True}},
        "Hal is bald.",
    ]
    write(town, "characters/hal", "Hal", *facts)
    quiet, cued, named = (context(t, "--as", "players") for t in ("So.", "A buzz.", "Hal? A spy?"))
    assert quiet["text"] == "## Hal (character)\n- Hal never lies.\n"
    assert quiet["pinned"] == cued["pinned"] == named["pinned"]
    assert [entry["text"] for entry in cued["selected"]] == [
        "## Hal (character)\n- Hal fears bees.\n"
    ]
    assert "bald" in named["text"]
    assert named["text"].count("never lies") == 1
    assert "was a spy" not in named["text"]
    assert "Hal was a spy." in texts("spy")


def test_the_first_search_does_not_wait_for_the_vectors_of_passages(town, server):
    town.ingest("one", "".join(f"GM: Wave {n} breaks on the long shore.\n" for n in range(2000)))
    cli("config", "set", "search.embeddings", "embedder")
    server.answer = lambda call: Raw(
        {"data": [{"index": n, "embedding": [1, n]} for n in range(len(call.body["input"]))]}
    )

    def embedded():
        return " ".join(text for call in server.calls for text in call.body["input"])

    assert "--kind passage" in cli("search", "ferry").err
    assert "stole the ferry" in embedded()
    assert "Wave" not in embedded()
    cli("search", "ferry", "--kind", "passage")
    assert "Wave 1999" in embedded()
    assert "--kind passage" not in cli("search", "ferry").err
