import sys

import pytest
from model_server import Raw
from support import GAME, cli


def found(*args):
    return cli("search", *args, "--json").json


def texts(*args):
    return [hit["text"] for hit in found(*args)]


def test_a_source_is_searchable_from_ingest_and_no_longer_once_removed(table):
    table.ingest("one", GAME + "BEN: we roll the dice.\n" * 200 + "GM: A kraken wakes.\n")
    [hit] = found("krakens")
    assert (hit["kind"], hit["source_id"], hit["last_line"]) == ("passage", "one", 211)
    assert len(hit["text"]) <= 1500
    assert [hit["text"][low:high] for low, high in hit["highlights"]] == ["kraken"]
    assert "A kraken wakes" in hit["snippet"]
    cli("sources", "remove", "one", "--yes")
    assert found("kraken") == []


def test_the_named_entity_comes_first_and_the_answering_fact_leads_a_question(table):
    table.learn()
    assert found("lamp widow")[0]["entity_id"] == "characters/maren-vale"
    best = found("who founded the Tidewardens?")[0]
    assert (best["kind"], best["source_id"], best["locator"]) == ("fact", "one", "line 4")
    assert texts("Maren's cat")[0] == "She keeps a grey cat."
    assert {hit["kind"] for hit in found("Gullwick")} == {"entity", "fact", "passage"}
    assert len(found("Gullwick", "--limit", "1")) == 1
    assert "words and the graph of relations" in cli("search", "cat").err


def test_a_misspelt_or_misheard_name_is_found(table):
    table.learn()
    assert found("Gulwik")[0]["entity"] == "Gullwick"
    table.ingest("two", "GM: Zorb Lacks sings.\nGM: Yes.\n")
    cli("correct", "Zorb Lacks", "Zorblax")
    assert texts("Zorblax") == ["GM: Zorb Lacks sings.\nGM: Yes."]


def test_a_related_entity_is_found_through_the_graph(table):
    table.write("items/bell.yaml", "entity: Bell\nfacts:\n- {text: Hers., relation: {to: Wren}}\n")
    cli("entities", "new", "Wren")
    assert texts("Wren", "--kind", "entity") == ["Wren", "Bell"]


def test_scripts_without_spaces_and_accents(table):
    table.write("items/a.yaml", "entity: A\nfacts: [我在北京住, 北方的京剧, Zoë hid the ключ]\n")
    assert texts("北京") == ["我在北京住"]
    assert texts("zoe") == texts("КЛЮЧ") == ["Zoë hid the ключ"]


@pytest.mark.parametrize(
    "query", ['"cat', "cat AND", "NOT cat", "cat*", "text:cat", "NEAR(cat", "^cat'"]
)
def test_operators_are_only_text(table, query):
    table.learn()
    assert "She keeps a grey cat." in texts(query)
    assert found("*") == []


def test_common_words_in_a_large_wiki_still_rank(table, monkeypatch):
    monkeypatch.setattr("auto_lorebook.index.fulltext._MOST_SCORED", 6)
    facts = [*(f"the old gate {n}" for n in range(9)), *(f"a red door {n}" for n in range(9))]
    table.write(
        "items/a.yaml", f"entity: Z\nfacts: [{', '.join(facts)}, red gate, old kraken, kraken]\n"
    )
    assert texts("red gate")[0] == "red gate"
    assert texts("old kraken")[:2] == ["old kraken", "kraken"]


def meanings(call):
    """An embeddings endpoint that knows a cat for a feline."""
    topics = (("cat", "feline"), ("pier",), ("silver", "toll"))
    rows = (
        [float(any(w in text for w in topic)) for topic in topics] for text in call.body["input"]
    )
    return Raw({"data": [{"index": n, "embedding": [*row, 0.1]} for n, row in enumerate(rows)]})


@pytest.mark.parametrize("has_numpy", [False, True])
def test_vectors_find_a_paraphrase_and_are_built_only_for_what_is_new(
    table, server, monkeypatch, has_numpy
):
    if has_numpy:
        pytest.importorskip("numpy")
    else:
        monkeypatch.setitem(sys.modules, "numpy", None)
    table.learn()
    assert found("feline") == []
    cli("config", "set", "search.embeddings", "embedder")
    server.answer = meanings
    result = cli("search", "feline", "--kind", "fact", "--json")
    assert [hit["text"] for hit in result.json] == ["She keeps a grey cat."]
    assert "vectors" in result.err
    cli("facts", "add", "Gullwick", "Gullwick is damp.")
    server.calls.clear()
    found("feline", "--kind", "fact")
    assert [call.body["input"] for call in server.calls] == [["Gullwick is damp."], ["feline"]]
    [entry] = cli("context", "What is the toll?", "--json").json["selected"]
    assert (entry["entity"], entry["reason"]) == ("Tidewardens", "semantic")


def test_search_still_works_when_vectors_fail(table, server):
    table.learn()
    cli("config", "set", "search.embeddings", "embedder")
    server.answer = Raw({"data": []})
    result = cli("search", "cat")
    assert "grey cat" in result.out
    assert "Vectors were not used" in result.err


def test_the_local_model_finds_a_paraphrase(table, samples):
    pytest.importorskip("onnxruntime")
    table.learn()
    cli("config", "set", "search.embeddings", "local")
    assert texts("pet kitten", "--kind", "fact")[0] == "She keeps a grey cat."
