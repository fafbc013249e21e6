"""What the site makes of the story: its home page, its cards and who is tied to whom."""

from pages.test_site import assert_links_lead_somewhere, data, export, page, put, words
from support import cli


def test_the_home_page_is_the_brief_with_links(played):
    site = export()[1]
    assert_links_lead_somewhere(site)

    def links(title):
        return words(site, "index.html", f"//section[*[1] = '{title}']//a")

    assert "Corvin drowned. They hid" in words(site, "index.html", "//*[@class='last-time']")[0]
    party = ["Company", "Bram", "Wren", "Corvin", "Inn", "Gullwick", "March", "Key"]
    assert links("The party") == party
    assert links("Open threads") == ["Bell", "Maren", "Arson"]
    assert {"Oda", "Pim"} <= set(links("Who is nearby"))
    assert {"Corvin", "Skarn", "Ransom"} <= set(links("What changed"))


def test_the_game_masters_brief_labels_its_secrets(played):
    put(played, "threads/plot", "Plot", secret=True)
    cli("facts", "add", "Arson", "Oda lit it.", "--secret")
    rows = words(export("--as", "gm")[1], "index.html", "//*[@class='news']//li/*")
    assert {"secret Plot", "secret Latest: Oda lit it."} <= set(rows)
    home = export()[1]["index.html"]
    assert "Plot" not in home and "lit it" not in home


def test_a_wiki_with_no_party_or_games_has_no_empty_box(table):
    put(table, "characters/wren", "Wren")
    assert "How things stand" not in export()[1]["index.html"]
    put(table, "events/flood", "Flood", date=1492)
    site = export()[1]
    assert words(site, "index.html", "//*[contains(@class, 'today')]") == ["now Year 1492 · Flood"]
    assert not page(site, "index.html").xpath("//*[contains(@class, 'standing')]")


def test_a_card_falls_back_on_notes_and_then_on_a_labelled_rumour(table):
    rumour = {"text": "It walks.", "status": "hearsay"}
    put(table, "characters/a", "Ghost", facts=[{"text": "A hoax.", "secret": True}, rumour])
    put(table, "characters/b", "Hob", facts=[rumour, "He brews."])
    put(table, "characters/c", "Ida", facts=[rumour])
    notes = "# Ida\n\n%%She is a spy for the crown.%%\n\nShe rows the *night* ferry.\n"
    table.write("characters/c.notes.md", notes)
    put(table, "characters/d", "Jon", facts=[{"text": "He flies.", "status": "disproven"}])
    blurbs = ["(Hearsay) It walks.", "He brews.", "She rows the night ferry."]
    for view in ("players", "gm"):
        site = export("--as", view)[1]
        assert words(site, "characters.html", "//li//p") == [*blurbs, "Little is known so far."]


def test_an_event_tells_its_paragraph_once_and_captions_those_present(table):
    put(table, "characters/wren", "Wren")
    scene = {"name": "Dusk", "summary": "They kept watch.", "present": ["Wren"]}
    account = {"text": "They kept watch. Nothing came.", "section": "account"}
    put(table, "events/vigil", "Vigil", summary="They kept watch.", scenes=[scene], facts=[account])
    [text] = words(export()[1], "events/vigil.html")
    assert text.count("They kept watch.") == 1 and "With: Wren" in text


def test_sentences_scenes_and_notes_tie_those_that_they_name(table):
    for name in ("Ann", "Bo", "Cy", "Dov", "Eli", "Fay", "Gus", "Hal", "Ida", "Jon"):
        put(table, f"characters/{name.lower()}", name)
    put(table, "characters/ann", "Ann", facts=["She saw Bo rob Cy. Later Dov came."])
    table.write("characters/jon.notes.md", "He owes [[Ann]]. %%And [[Bo]].%%\n")
    cli("party", "add", "Ida")
    scenes = [
        {"name": "Inn", "summary": "Gus wrote to Hal.", "present": ["Eli", "Fay", "Ida"]},
        {"name": "Cellar", "summary": "Dov met Fay.", "secret": True},
    ]
    table.ingest()
    put(table, "events/game", "Game", recap_of="one", scenes=scenes)
    site = export()[1]
    graph = data(site, "graph")
    pairs = {" ".join(sorted(graph["nodes"][n]["name"] for n in tie[:2])) for tie in graph["links"]}
    assert pairs == {"Ann Bo", "Ann Cy", "Ann Dov", "Ann Jon", "Bo Cy", "Eli Fay", "Gus Hal"}
    assert words(site, "characters/hal.html", "//*[@id='backlinks']//a") == ["Game"]
    for one, other in [("Bo", "Cy"), ("Gus", "Hal")]:
        assert len(cli("graph", "path", one, other, "--links", "--json").json) == 1
