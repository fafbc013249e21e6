"""`export markdown` and `export json`."""

import html
import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import cli


@pytest.fixture
def world(table):
    table.learn()
    tie = {"to": "Maren Vale", "type": "apprentice", "reason": "She was taken in."}
    facts = [
        {"text": "{{char:1}} tends the lamp.\nNightly.\n\nShe is tired.", "relation": tie},
        {"text": "She is the heir.", "secret": True, "about": ["Gullwick"]},
    ]
    wren = {"entity": "Wren", "binding": 1, "tags": ["crew"], "facts": facts}
    scene = {"name": "Ferry", "source_id": "one", "locator": "line 1", "present": ["Wren"]}
    table.write("characters/wren.yaml", json.dumps(wren))
    table.write("events/大水.yaml", json.dumps({"entity": "大水", "date": 12, "scenes": [scene]}))
    return table


def rendered(*flags):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser.render(cli("export", "markdown", *flags).out.replace("\n[^", "\n\\[^"))


@pytest.mark.parametrize("flags", [(), ("--category", "characters"), ("--as", "players")])
def test_every_link_and_footnote_leads_somewhere(world, flags):
    page, text = rendered(*flags), cli("export", "markdown", *flags).out
    links = {unquote(link) for link in re.findall(r'href="([^"]*)"', page)}
    assert links == {f"#{target}" for target in re.findall(r'<a id="([^"]*)"', page)}
    marks = set(re.findall(r"\[\^(\d+)\](?!:)", text))
    assert marks == set(re.findall(r"\[\^(\d+)\]:", text)) != set()


def test_the_document_reads_as_the_wiki_does(world):
    done = cli("export", "markdown", "--output", "book.md")
    assert (done.out, "secrets are included" in done.err) == ("", True)
    text = Path("book.md").read_text(encoding="utf-8")
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == [
        *("Contents", "Characters", "Locations", "Factions", "Events", "Games"),
        *("Timeline", "Relations"),
    ]
    assert "- Wren tends the lamp.  \n  Nightly.\n\n  She is tired." in text
    assert "**Secret:** She is the heir." in text
    assert "“Gullwick is built on eleven stone piers.” — GM, one, line 7" in text
    assert not re.search("(?i)## Relation|apprentice", cli("export", "markdown", "--no-graph").out)
    players = cli("export", "markdown", "--as", "players")
    assert "heir" not in players.out
    assert players.err == ""


PIECES = [*"\n\n\n ab=-+#>|*_`~[]()!<&\\:1.", "    ", "<b>", "---", "```", "Wren", "[^1]"]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_users_text_stays_text(table, text):
    table.write("characters/wren.yaml", "entity: Wren\n")
    table.write("items/bell.yaml", json.dumps({"entity": "Bell", "facts": [f"A {text}"]}))
    fact = rendered().partition("Overview</h4>")[2]
    assert set(re.findall(r"<(\w+)", fact)) <= {"ul", "li", "p", "br", "a"}
    assert fact.count("<li>") <= 1
    assert html.unescape(re.sub(r"<[^>]*>", "", fact)).split() == f"A {text}".split()


def test_json_has_the_documented_keys(world):
    data = cli("export", "json").json
    assert " ".join(data) == (
        "format format_version setting view entities sources timeline graph bindings"
    )
    wren = next(entity for entity in data["entities"] if entity["entity"] == "Wren")
    assert " ".join(wren) == (
        "id entity category slug summary aliases secret_aliases tags state visibility secret "
        "now image notes binding date completed recap_of activation facts scenes"
    )
    told, secret = wren["facts"]
    assert " ".join(told) == (
        "id text section status status_reason secret known_to about relation sets ends former "
        "importance supersedes activation citations"
    )
    assert told["text"].startswith("Wren tends the lamp.\n")
    assert told["relation"]["to"] == "characters/maren-vale"
    assert secret["about"] == ["locations/gullwick"]
    assert data["entities"][-1]["scenes"][0]["present"] == ["characters/wren"]
    assert data["bindings"] == [{"number": 1, "id": "characters/wren", "entity": "Wren"}]
    assert told["id"] in [fact for edge in data["graph"]["edges"] for fact in edge["facts"]]
    assert [source["source_id"] for source in data["sources"]] == ["one"]
    assert data["timeline"] == ["events/大水"]


def test_filters_and_flags_leave_things_out(world):
    crew = cli("export", "json", "--tag", "crew").json
    assert [entity["entity"] for entity in crew["entities"]] == ["Wren"]
    assert (crew["sources"], crew["graph"]["edges"], crew["timeline"]) == ([], [], [])
    bare = cli("export", "json", "--no-bindings", "--no-graph")
    assert (bare.json["bindings"], bare.json["graph"]) == (None, None)
    assert "apprentice" not in bare.out
    assert {entity["binding"] for entity in bare.json["entities"]} == {None}
    assert "no entities" in cli("export", "markdown", "--search", "zabbit").out
