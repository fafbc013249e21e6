"""What a site holds, and what it must never hold."""

import json
import random
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from lxml import html
from recall.test_views import VIEWS, build, cited
from support import cli

from auto_lorebook.pages.site.layout import GAP, layout

HOSTILE = "</script><img src=x onerror=alert(1)>\"'{{ 7 * 7 }}<!--"


def export(*flags):
    result = cli("export", "site", "--output", "site", *flags)
    return result, {
        path.relative_to("site").as_posix(): path.read_text("utf-8")
        for path in Path("site").rglob("*")
        if path.is_file()
    }


def everything(site):
    return " ".join([*site, *site.values()]).lower()


def page(site, path):
    return html.document_fromstring(site[path])


def words(site, path, selector="//main"):
    return [" ".join(found.text_content().split()) for found in page(site, path).xpath(selector)]


def data(site, name):
    return json.loads(site[f"assets/{name}-data.js"].partition(" = ")[2].rstrip(";\n"))


def put(table, path, name, **fields):
    table.write(f"{path}.yaml", yaml.safe_dump({"entity": name, **fields}))


def assert_links_lead_somewhere(site):
    for path in (path for path in site if path.endswith(".html")):
        for address in page(site, path).xpath("//@href | //@src"):
            if not address.startswith(("#", "https://")):
                assert (Path("site", path).parent / unquote(address.partition("#")[0])).is_file()
    for entry in (*data(site, "search"), *data(site, "graph")["nodes"]):
        assert unquote(entry["url"]) in site


def add_story(table):
    def scene(name, source, line, summary, **more):
        where = {"source_id": source, "locator": f"line {line}"}
        return {"name": name, "summary": summary, **where, **more}

    scenes = [
        scene("Dusk", "one", 2, "They cross.", present=["Maren", "Qorvax"], mentioned=["Vrellik"]),
        scene("The zabbit", "one", 1, "A zabbit drowns.", secret=True, present=["Wren"]),
        scene("Below", "one", 3, "Qorvax stirs."),
        scene("Home", "two", 1, "They reach Yzzlemouth.", present=["Maren"]),
    ]
    put(table, "events/crossing", "The Crossing", date="1492-3-4", scenes=scenes)
    put(table, "events/rite", "The Jubjub Rite", date="1492-3-5", secret=True)
    ally = {"to": "Maren", "type": "ally"}
    facts = [
        {"text": "Ida helps.", "relation": ally | {"reason": "For Qorvax", "event": "events/rite"}},
        {"text": "Ida sold a zabbit.", "secret": True, "relation": ally | {"status": "broken"}},
        {
            "text": "Ida spies.",
            "relation": {"to": "Wren", "type": "wumpet", "visibility": "secret"},
        },
        cited("Ida rules.", "two", 2, relation={"to": "Gullwick", "type": "grumbo"}),
        cited("Ida rows.", "qorvax-notes", 1),
    ]
    put(table, "characters/plonkett", "Ida", facts=facts)  # renamed, in a file of the old name
    table.write(".wiki-context.yaml", "setting: {name: Saltmarch, description: Qorvax's sea.}\n")


@pytest.mark.parametrize("how", ["secret", "hidden", "by facts"])
@pytest.mark.parametrize("view", VIEWS, ids=" ".join)
def test_nothing_hidden_is_in_any_file_or_file_name(table, view, how):
    build(table, how)
    add_story(table)
    whole = everything(export("--as", "gm")[1])
    assert all(word in whole for word in VIEWS[view])
    result, site = export("--as", "gm", *view, "--json")
    text = f"{everything(site)} {result.out} {result.err}".lower()
    assert "they cross" in text
    assert [word for word in VIEWS[view] if word in text] == []
    assert_links_lead_somewhere(site)


def test_hidden_lore_changes_no_byte_of_the_site(table):
    put(table, "characters/maren", "Maren", facts=["She knows Wren."])
    put(table, "characters/wren", "Wren")
    before = export()[1]
    put(table, "characters/a-maren", "Qorvax", secret=True, facts=["Maren serves it."])
    foe = {"text": "He hates her.", "secret": True, "relation": {"to": "Maren", "type": "foe"}}
    put(table, "characters/wren", "Wren", facts=[foe])
    put(table, "events/doom", "Doom", secret=True, date=1500, scenes=[{"present": ["Maren"]}])
    result, after = export("--json")
    assert after == before
    assert result.json["left_out"] == {"entities": 2, "facts": 2, "scenes": 1}
    assert "2 entities, 2 facts, 1 scene" in result.err


def test_what_is_made_secret_vanishes_on_the_next_export(table):
    table.learn()
    assert "grey cat" in everything(export()[1])
    [cat] = (fact for fact in table.facts("Maren Vale") if "cat" in fact["text"])
    cli("facts", "edit", cat["id"], "--secret")
    table.write(
        "factions/tidewardens.yaml", table.text("factions/tidewardens.yaml") + "secret: true\n"
    )
    text = everything(export()[1])
    assert "lighthouse" in text
    assert "grey cat" not in text and "tidewardens" not in text
    assert not Path("site/factions").exists()


def test_the_game_masters_site_marks_all_that_players_lose(table):
    build(table)
    add_story(table)
    result, site = export("--as", "gm")
    assert "Do not hand it to the players" in result.err
    marked = words(site, "characters/maren.html", "//*[contains(@class, 'is-secret')]/*[2]")
    assert {"Maren drowned the zabbit heir.", "She prays to Qorvax."} <= set(marked)
    assert "She is kind." not in marked
    scenes = words(site, "events/the-crossing.html", "//ol/li/h3")
    assert scenes == ["Dusk", "secret The zabbit", "secret Below", "Home"]
    assert "shows secrets" in site["index.html"]
    assert "shows secrets" not in export()[1]["index.html"]


def test_pages_have_citations_backlinks_the_timeline_and_recaps(table):
    table.learn()
    scene = {"name": "Dusk", "source_id": "one", "locator": "line 1", "summary": "A ferry comes."}
    put(table, "events/arrival", "Arrival", date="1492-3-4", scenes=[scene])
    put(table, "events/flood", "Zenith", date=-20)
    site = export()[1]
    assert_links_lead_somewhere(site)
    [citation] = words(site, "locations/gullwick.html", "//figure[contains(., 'piers')]")
    assert "line 7" in citation
    elsewhere = "//section[h2 = 'From other pages']//a"
    assert words(site, "locations/gullwick.html", elsewhere) == ["Maren Vale"]
    for number in range(2):
        cli("facts", "add", "Gullwick", f"It has {number} inns.")
    naming = words(export()[1], "locations/gullwick.html", "//*[@id='backlinks']//a")
    assert naming == ["Maren Vale"]
    assert words(site, "timeline.html", "//ol//h2") == ["Zenith", "Arrival"]
    assert "A ferry comes." in site["recaps/one.html"]
    assert "pizza" not in everything(site)


def test_text_stays_text(table):
    table.ingest("one", "GM: Hello.\nGM: Bye.\n", "--title", HOSTILE)
    cli("sources", "set", "one", "--shared")
    table.write(
        "sources/one/info.yaml",
        table.text("sources/one/info.yaml") + "source_url: javascript:alert(1)\n",
    )
    relation = {"to": "characters/b", "type": HOSTILE, "reason": HOSTILE, "status": HOSTILE}
    where = {"source_id": "one", "locator": HOSTILE}
    fact = dict.fromkeys(["text", "speaker", "section", "raw_transcript_span"], HOSTILE)
    head = {"summary": HOSTILE, "aliases": [f"{HOSTILE}2"], "tags": [HOSTILE], "date": 1}
    scenes = [{"name": HOSTILE, "summary": HOSTILE, **where}]
    put(
        table,
        "events/a",
        HOSTILE,
        **head,
        scenes=scenes,
        facts=[fact | where | {"relation": relation}],
    )
    put(table, "characters/b", "B")
    table.write(
        ".wiki-context.yaml", yaml.safe_dump({"setting": {"name": HOSTILE, "description": HOSTILE}})
    )
    site = export()[1]
    assert_links_lead_somewhere(site)
    assert "<img" not in everything(site) and "javascript:" not in everything(site)
    for path in (path for path in site if path.endswith(".html")):
        assert not page(site, path).xpath("//*[@onerror] | //script[not(@src)]")
    assert words(site, "index.html", "//h1") == [HOSTILE]
    assert HOSTILE in [node["name"] for node in data(site, "graph")["nodes"]]


def test_a_citation_links_to_its_moment_only_when_the_source_is_shared(table):
    table.ingest()
    url = "source_url: https://youtu.be/abc\n"
    table.write("sources/one/info.yaml", table.text("sources/one/info.yaml") + url)
    put(table, "items/bell", "Bell", facts=[cited("It rings.", "one", 1, locator="0:01:05")])
    assert "youtu.be" not in everything(export()[1])
    cli("sources", "set", "one", "--shared")
    assert 'href="https://youtu.be/abc?t=65s"' in export()[1]["items/bell.html"]


def test_any_name_gets_a_page_of_its_own(table):
    names = ["灯台守", "Ива", "A#b?c%20", "???", "CON", "Twin", "twin", "Twin 2", "Index"]
    for number, name in enumerate(names):
        put(table, f"characters/n{number}", name)
    site = export()[1]
    assert_links_lead_somewhere(site)
    titles = [words(site, path, "//h1")[0] for path in site if path.startswith("characters/")]
    assert sorted(titles) == sorted(names)


def test_long_entries_keep_their_paragraphs_and_all_their_facts(table):
    put(table, "concepts/law", "Law", facts=["One.\nTwo.\n\nThree."])
    put(table, "items/book", "Book", facts=[f"Leaf {number}." for number in range(200)])
    site = export()[1]
    assert page(site, "concepts/law.html").xpath("//*[@class='words']/text()") == [
        "One.\nTwo.\n\nThree."
    ]
    assert len(words(site, "items/book.html", "//*[@class='fact']")) == 200


def test_an_empty_wiki_and_an_earlier_one_both_export(table, v1):
    assert_links_lead_somewhere(export()[1])
    site = export("--wiki", "saltmarch")[1]
    assert_links_lead_somewhere(site)
    assert "Nothing is written here yet" in site["index.html"]


@pytest.mark.parametrize("count", [0, 1, 2, 300])
def test_the_layout_is_repeatable_and_keeps_nodes_apart(count):
    star = {(0, node): 1.0 for node in range(1, count * 2 // 3 + 1) if node < count}
    places = layout(count, star)
    assert len(places) == count and places == layout(count, star)
    assert all(abs(one - other) >= GAP for one, other in combinations(places, 2))


def test_the_layout_gathers_those_that_are_tied():
    rng = random.Random(1)
    ties = {(n, rng.randrange(n % 10, n, 10)): 1.0 for n in range(10, 300) for _ in range(3)}
    places = layout(300, ties)

    def mean(pairs):
        return sum(abs(places[one] - places[other]) for one, other in pairs) / len(pairs)

    assert mean(ties) < mean(list(combinations(range(300), 2))) / 3


def test_a_name_that_is_only_mentioned_is_not_counted_as_hidden(table):
    table.learn()
    put(table, "characters/wren", "Wren", facts=["Wren has heard of Skerrow."])
    put(table, "locations/skerrow", "Skerrow", created_by_ingest="one")
    said = export()[0].err
    assert "Left out no lore." in said and "no page for 1 name that" in said
    put(table, "characters/qorvax", "Qorvax", secret=True)
    put(table, "locations/lair", "Zabbit Lair", created_by_ingest="one")
    put(table, "items/map", "Map", facts=[{"text": "It shows Zabbit Lair.", "secret": True}])
    said = export()[0].err
    assert "this view hides: 2 entities, 1 fact." in said and "no page for 1 name that" in said
