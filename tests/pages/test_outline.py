"""What the pages of entities and games say, and that every layout says the same."""

import random
import re

import pytest
from lxml import html
from model_server import naive
from pages import campaign
from pages.campaign import BRAM, DEBT, GIDEON, HULK, PARTY, QUEST, TOWN, WREN, told
from pages.test_site import assert_links_lead_somewhere, data, everything, export, words
from support import cli

from auto_lorebook.lore.entity import Citation
from auto_lorebook.pages.parts import speeches
from auto_lorebook.pages.render import outdated_pages, render_stale


@pytest.fixture
def wiki(table):
    campaign.build(table)
    cli("render")
    return table


def read(table, page):
    """Its sections as a reader sees them, with a caret for each footnote."""
    text = table.text(f"{page}.md").partition("\n[^")[0]
    text = text[text.index("<!--") :]
    text = re.sub(r"\[\^[\w-]+\]", "^", re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", text))
    parts = (part.partition("\n") for part in text.replace("*", "").split("\n## "))
    return {
        "" if title.startswith("<!--") else title: " ".join(body.split())
        for title, _, body in parts
    }


def test_a_page_gives_the_present_then_the_past_then_other_pages(wiki):
    assert list(read(wiki, WREN).items()) == [
        (
            "",
            "# Wren Character A quick tongue. | | | |:--|:--| | Location | the marsh^ | "
            "| Eye colour | grey^ | | Introduced | The Ferry | | Last seen | Debts |",
        ),
        ("Overview", "Wren is a smuggler.^ Wren hides in the marsh.^ Wren is afraid of bells.^"),
        (
            "Relationships",
            "- Fears Gullwick - Friend of Bram — Wren trusts Bram with her life.^ "
            "- Member of Company^ "
            "- Daughter of Gideon (rumoured) — Hearsay: He may be her father.^ "
            "- Formerly: Serves Gideon — Wren carries his letters. (until Debts)^",
        ),
        ("Holds", "- Handbell^"),
        ("Open threads", "- Raise it (quest) — A reward is offered.^"),
        ("Formerly", "- Wren cannot swim. (until The Dive)^"),
        (
            "History",
            "### The Ferry Wren lodges in Gullwick.^ Appears in: Dusk "
            "### Debts Wren quit.^ Appears in: Dice · The gate "
            "### The Dive Wren swam to the chapel.^",
        ),
        ("From other pages", "- Bram drowned for Wren.^"),
    ]


def test_places_groups_and_threads_say_how_they_stand(wiki):
    town = read(wiki, TOWN)
    assert town["Who and what is here"] == (
        "- Gideon^ - The Stockade is a hulk off the ninth pier.^"
    )
    assert town["Relationships"] == "- Wren fears Gullwick"
    assert read(wiki, HULK)["From other pages"] == (
        "- Gideon — Formerly: Gideon is locked up. (until Debts)^"
    )
    assert read(wiki, PARTY)["Members"] == "- Wren^ — A quick tongue. - Bram (dead)^ — A dwarf."
    assert "Open threads" not in read(wiki, GIDEON)
    debt = read(wiki, DEBT)
    assert debt[""].endswith("| Progress | paid^ | | Opened | The Ferry | | Closed | Debts |")
    assert debt["The story so far"] == (
        "### The Ferry Gideon owes ninety gold.^ ### Debts The ninety gold were paid.^"
    )


def test_a_game_has_its_recap_scenes_news_and_changes(wiki):
    two = read(wiki, "games/two")
    assert list(two)[1:] == ["Recap", "Scenes", "Who appeared", "What was learned", "What changed"]
    assert (two["Recap"], two["Who appeared"]) == (
        "Wren bought Gideon out.",
        "Characters: Wren, Gideon",
    )
    assert two["What changed"] == (
        "### Threads - Closed: Ninety owed (paid)^ "
        "### How things stood afterwards - Gideon — location: Gullwick^ "
        "### No longer true - Wren carries his letters.^ "
        "- Gideon is locked up.^"
    )
    last = read(wiki, "games/last")
    assert last["What was learned"].startswith("- Wren swam to the chapel.^ ### Also learned")
    assert "Advanced: Raise it^" in last["What changed"]
    assert "Opened: Raise it^" in read(wiki, "games/one")["What changed"]
    contents = read(wiki, "index")
    assert re.findall(r"- ([\w ]+) \(", contents["Games"]) == list(campaign.GAMES.values())
    assert "Events" not in contents
    assert "(../games/two.md)" in wiki.text("events/two.md")


def test_every_layout_has_the_same_sections_and_tells_each_fact_once(wiki):
    titles = list(read(wiki, WREN))[1:]
    site, shown = export("--as", "gm")[1], cli("entities", "show", "Wren").out
    document = cli("export", "markdown").out.partition("### Wren\n")[2].partition("<a id")[0]
    assert words(site, "characters/wren.html", "//div[@class='body']//h2") == titles
    assert re.findall(r"^#### (.*)", document, re.MULTILINE) == titles
    assert [line for line in shown.splitlines() if line in titles] == titles
    assert re.search(r"Eye colour +grey \[f-\w+, The Ferry, line 2\]", shown)
    assert words(site, "characters/wren.html", "//dt")[:2] == ["Location", "Eye colour"]
    for text in (wiki.text(f"{WREN}.md"), site["characters/wren.html"], document, shown):
        for said in ("is a smuggler", "with her life", "cannot swim", "drowned for", "his letters"):
            assert text.count(said) == 1


def test_on_the_site_a_games_event_is_its_page_and_no_node_or_backlink(wiki):
    site = export()[1]
    assert_links_lead_somewhere(site)
    assert [path for path in site if path.startswith(("events", "recaps/"))] == [
        *(path for path in site if path.startswith("recaps/"))
    ]
    assert words(site, "recaps.html", "//h2") == ["The Dive", "Debts", "The Ferry"]
    assert "bought" in site["recaps/debts.html"]
    assert "Game two" not in site["characters/gideon.html"] + site["assets/graph-data.js"]
    assert "events/two" not in cli("graph", "show", "--links", "--json").out
    assert "events/two" not in cli("entities", "show", "Gideon", "--json").json["mentioned_by"]
    [debts] = (entry for entry in data(site, "search") if entry["name"] == "Debts")
    assert "Wren bought Gideon out." in [text for text, _, _ in debts["texts"]]
    [wren] = (entry for entry in data(site, "search") if entry["name"] == "Wren")
    assert {text: label for text, _, label in wren["texts"]}["Wren cannot swim."] == "formerly"


def test_a_former_or_rumoured_relation_is_marked_in_every_graph(wiki):
    edges = cli("graph", "show", "--json").json["edges"]
    assert [e["type"] for e in edges if e["from"] == HULK] == ["located in"]
    marked = {e["type"]: (e["former"], e["rumoured"]) for e in edges if e["to"] == GIDEON}
    assert marked == {"works for": (True, False), "daughter": (False, True)}
    for command in (["show"], ["show", "Wren"], ["export", "dot"], ["history", "Wren", "Gideon"]):
        assert re.search(r"daughter \(.*rumoured\)", cli("graph", *command).out)
    assert '<data key="rumoured">true' in cli("graph", "export", "graphml").out
    assert re.search(r"-\.->.*rumoured", cli("graph", "export", "mermaid").out)
    drawn = [row[2:4] for row in data(export()[1], "graph")["relations"]]
    assert ["daughter", "rumoured"] in drawn and ["serves", "former"] in drawn
    cli("graph", "add", "Wren", "Gideon", "--type", "daughter of")
    assert "rumoured" not in cli("graph", "show").out


def test_one_that_a_fact_concerns_is_linked_in_any_case_and_otherwise_only_if_tied_by_hand(wiki):
    facts = [
        told("one", 1, "Oda rowed the company over.", about=[PARTY, BRAM]),
        {"text": "She is kind.", "about": [GIDEON]},
    ]
    campaign.write(wiki, {"characters/oda": {"entity": "Oda", "facts": facts}})
    cli("render")
    assert "rowed the [company](../factions/company.md) over." in wiki.text("characters/oda.md")
    assert read(wiki, "characters/oda")["Overview"].endswith("over.^ She is kind. (see Gideon)")


def test_a_thin_page_tells_the_facts_that_name_it_and_keeps_up_with_them(table):
    cli("entities", "new", "Amber Road", "--category", "locations")
    for name, text in (("Wren", "Wren was robbed on the Amber Road."), ("Oda", "It is Oda's.")):
        cli("entities", "new", name, "--category", "characters")
        fact_id = cli("facts", "add", name, text).out.split()[-1]
    cli("facts", "edit", fact_id, "Tolls on the Amber Road go to her.")
    cli("facts", "add", "Oda", "Oda hid gold by the Amber Road.", "--secret")
    assert read(table, "locations/amber-road")["From other pages"] == (
        "- Oda — Tolls on the Amber Road go to her. Secret: Oda hid gold by the Amber Road. "
        "- Wren was robbed on the Amber Road."
    )
    shown = cli("entities", "show", "Amber Road", "--as", "players").out
    assert "was robbed" in shown and "gold" not in shown
    for number in range(3):
        cli("facts", "add", "Amber Road", f"It has {number} bends.")
    page = read(table, "locations/amber-road")
    assert page["Mentioned by"] == "Oda · Wren" and "From other pages" not in page


@pytest.mark.parametrize("view", [(), ("--as", "players")])
def test_a_name_within_a_threads_title_still_counts(table, view):
    cli("entities", "new", "Drowned Bell", "--category", "items")
    cli("threads", "add", "Raise the Drowned Bell", "They swore to raise the Drowned Bell.")
    assert "They swore to raise" in cli("entities", "show", "Drowned Bell", *view).out
    thread = table.text("threads/raise-the-drowned-bell.md")
    assert "raise the [Drowned Bell](../items/drowned-bell.md)" in thread


def test_that_someone_is_active_is_only_worth_saying_in_secret(table):
    cli("entities", "new", "Wren", "--category", "characters")
    cli("facts", "add", "Wren", "She was freed.", "--set", "state=active")
    assert "State" not in cli("entities", "show", "Wren").out
    cli("facts", "add", "Wren", "She fell.", "--set", "state=dead")
    cli("facts", "add", "Wren", "She lives.", "--set", "state=active", "--secret")
    assert "State  (secret) active" in cli("entities", "show", "Wren").out


def test_the_json_export_says_how_things_stand(wiki):
    [gideon] = (e for e in cli("export", "json").json["entities"] if e["id"] == GIDEON)
    assert gideon["now"] == {"location": "Gullwick"}
    assert [(f["sets"], f["ends"], f["former"], f["importance"]) for f in gideon["facts"]] == [
        ({"location": HULK}, [], True, 2),
        ({"location": TOWN}, ["held"], False, 2),
    ]


@pytest.mark.parametrize(
    ("speaker", "quote", "expected"),
    [
        ("A, B", "See him?\nB: Yes.\nA: Oh.", [("A", "See him?"), ("B", "Yes."), ("A", "Oh.")]),
        ("A, B", "It says:\nNote: run.\nB: Go.", [("A", "It says: Note: run."), ("B", "Go.")]),
        ("A", "It says\nB: run.", [("A", "It says B: run.")]),
        ("A, B", "Both cheer.", [("A, B", "Both cheer.")]),
        (None, "See him?\nB: Yes.", [("", "See him?"), ("B", "Yes.")]),
    ],
)
def test_an_exchange_is_parted_by_speaker(speaker, quote, expected):
    assert speeches(Citation(speaker=speaker, raw_transcript_span=quote)) == expected


def test_an_exchange_shows_each_speaker(wiki):
    assert "ANNA: “Is she his?” GM: “He nods.” — [Debts, line 2]" in wiki.text(f"{WREN}.md")
    quoted = words(export()[1], "characters/wren.html", "//figure[contains(., 'nods')]/*")
    assert quoted == ["ANNA “Is she his?”", "GM “He nods.”", "Debts, line 2"]


def test_secret_attributes_endings_and_threads_change_nothing_that_players_see(wiki, server):
    cli("render", "--prose")

    def seen():
        shown = [cli("entities", "show", name, "--as", "players").out for name in (WREN, TOWN)]
        graph = cli("graph", "export", "json", "--as", "players").out
        documents = [cli("export", form, "--as", "players").out for form in ("markdown", "json")]
        return export()[1], shown, graph, documents

    before, files = seen(), campaign.entities()
    assert "Generated by a model" in before[0]["characters/gideon.html"]
    files[WREN]["facts"][5]["id"] = wiki.facts("Wren")[5]["id"]
    hidden = {"secret": True, "locator": "line 19", "raw_transcript_span": None}
    sets = {"state": "deceased", "location": "locations/lair", "zabbit": "yes"}
    ended = [files[WREN]["facts"][5]["id"], wiki.facts("Gideon")[1]["id"]]
    files[GIDEON]["facts"].append(told("last", 1, "Jubjub.", sets=sets, ends=ended) | hidden)
    files[QUEST]["facts"].append(told("last", 1, "Wumpet.", sets={"progress": "failed"}) | hidden)
    plot = told("two", 1, "Fibbery.", about=[WREN, TOWN], sets={"kind": "mystery"}) | hidden
    files["threads/plot"] = {"entity": "Plonkett", "secret": True, "facts": [plot]}
    lair = {"text": "Snork.", "sets": {"location": TOWN, "holder": WREN}}
    files["locations/lair"] = {"entity": "Qorvax", "secret": True, "facts": [lair]}
    campaign.write(wiki, files)
    assert seen() == before
    cli("render")
    assert "| State | Secret: deceased^ |" in read(wiki, GIDEON)[""]
    assert "Generated" not in wiki.text(f"{GIDEON}.md")
    assert read(wiki, WREN)["Open threads"].startswith("- Secret: Plonkett (mystery)")
    assert "zabbit" in everything(export("--as", "gm")[1])


def test_an_earlier_view_has_the_page_as_it_then_stood(wiki, server):
    server.answer = naive
    cli("render", "--prose")
    site = export("--until", "one")[1]
    gideon = html.document_fromstring(site["characters/gideon.html"]).text_content()
    assert "Gideon is locked up" in gideon
    assert not re.search("(?i)formerly|went free|generated", gideon)
    assert words(site, "locations/stockade.html", "//div[@class='body']//h2")[1:2] == [
        "Who and what is here"
    ]


def _edit(rng, files):
    """One change of the kinds that reach other pages."""
    entity_id, other = rng.choice(sorted(files)), rng.choice(sorted(files))
    entity, source = files[entity_id], rng.choice([*campaign.GAMES, None])
    facts = entity["facts"]
    fact = rng.choice(facts or [{}])
    ids = [f["id"] for e in files.values() for f in e["facts"] if "id" in f]
    new = told(source, 9, f"{files[other]['entity']} did {rng.random()}.", id=f"x{rng.random()}")
    values = {"location": other, "holder": other, "state": "dead", "progress": "done"}
    scene = {"name": "More", "source_id": source, "present": [files[other]["entity"], "Newt"]}
    edits = [
        lambda: facts.append(new | {"sets": dict([rng.choice(sorted(values.items()))])}),
        lambda: facts.append(new | {"ends": rng.sample(ids, min(len(ids), 1))}),
        lambda: facts.append(new | campaign.tie(rng.choice(["member", "in", "ally"]), other)),
        lambda: facts.insert(0, new | {"about": [other]}),
        lambda: facts and facts.remove(fact),
        lambda: fact.update(rng.choice([{"status": "hearsay"}, {"secret": True}, {"text": "So."}])),
        lambda: fact.update(source_id=source),
        lambda: entity.update(entity=rng.choice(["Newt", "Sarge", "Chapel", "Gullwick"])),
        lambda: entity.update(aliases=rng.sample(["Newt", "Sarge", "marsh", "reward"], 1)),
        lambda: entity.update(summary=f"Near {files[other]['entity']}."),
        lambda: entity.update(secret=not entity.get("secret")),
        lambda: files.setdefault("events/extra", {"entity": "Extra", "facts": []}).update(
            scenes=[scene], recap_of=rng.choice([source, None])
        ),
        lambda: files.pop(entity_id),
    ]
    rng.choice(edits)()


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edit_the_pages_marked_stale_are_all_that_changed(wiki, seed):
    rng, files = random.Random(seed), campaign.entities()
    for step in range(14):
        before = repr(files)
        if rng.random() < 0.15:
            change = rng.choice([("--date", f"2026-02-{step + 1:02}"), ("--title", f"T{step}")])
            cli("sources", "set", rng.choice(list(campaign.GAMES)), *change)
        else:
            old = {entity_id: repr(entity) for entity_id, entity in files.items()}
            _edit(rng, files)
            campaign.write(wiki, {e: new for e, new in files.items() if repr(new) != old.get(e)})
            for gone in old.keys() - files.keys():
                (wiki.root / f"{gone}.yaml").unlink()
        with wiki.open() as opened:
            render_stale(opened)
            assert list(map(str, outdated_pages(opened))) == [], (step, before, files)


def test_a_new_fact_renders_its_own_game_and_no_other(wiki):
    files = campaign.entities()
    files[BRAM]["facts"].append(told("last", 9, "Bram was buried."))
    files[BRAM]["aliases"].append("Old Tolliver")
    campaign.write(wiki, {BRAM: files[BRAM]})
    with wiki.open() as opened:
        assert [p for p in opened.index.stale_pages() if p.startswith("games/")] == ["games/last"]


def test_a_games_page_comes_and_goes_with_its_facts(table):
    table.ingest()
    cli("entities", "new", "Oda")
    assert not table.has("games/one.md")
    cli("facts", "add", "Oda", "She rows.", "--source", "one")
    assert "She rows." in table.text("games/one.md")
    assert "(games/one.md)" in table.text("index.md")
    cli("check")
    cli("undo")
    assert not table.has("games/one.md") and "Games" not in table.text("index.md")
    cli("check")
