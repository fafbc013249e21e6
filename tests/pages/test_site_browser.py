"""The site in a real browser, over file://."""

from pathlib import Path

import pytest
from pages import campaign
from pages.campaign import BRAM, GIDEON, PARTY, WREN, tie
from selenium.webdriver import ActionChains, Keys

HOSTILE = "<img src=x onerror=alert(1)> Imp"
LORE = {
    "characters/maren": {
        "entity": "Maren Vale",
        "aliases": ["the Lamp Widow"],
        "facts": [
            {"text": "She guards Gullwick.", "relation": {"to": "Gullwick", "type": "keeper"}},
            *(f"She has lit lamp {number}" for number in range(40)),
            {"text": "She keeps a grey cat.", "raw_transcript_span": "Her cat is grey."},
        ],
    },
    "locations/gullwick": {"entity": "Gullwick", "facts": ["It stands on eleven piers."]},
    "characters/keeper": {"entity": "灯台守", "facts": ["Maren Vale taught him."]},
    "items/imp": {"entity": HOSTILE, "facts": [f"{HOSTILE} haunts Gullwick. {'long' * 60}"]},
    "events/flood": {"entity": "The Flood", "date": "1492-3-4"},
}


@pytest.fixture
def reader(browse):
    return browse(LORE)


def test_search_follow_a_link_and_click_a_node(reader):
    reader.open("index.html")
    reader.find("#search").send_keys("lamp wid")
    reader.sees("#results b", "Maren Vale")
    reader.find("#results a").click()
    reader.sees("h1", "Maren Vale")
    reader.find(".fact a").click()
    reader.sees("h1", "Gullwick")
    reader.find("nav a[href$='graph.html']").click()
    reader.node("灯台守").click()
    reader.sees("#chosen h2", "灯台守")
    reader.node("灯台守").click()
    reader.sees("h1", "灯台守")


def test_by_keyboard_alone(reader):
    reader.open("timeline.html")
    reader.press("/", "grey cat")
    reader.sees("#results p", "She keeps a grey cat.")
    reader.press(Keys.ENTER)
    reader.sees(":target .words", "She keeps a grey cat.")  # it was folded away
    reader.press(Keys.TAB, Keys.ENTER)
    reader.sees("blockquote", "“Her cat is grey.”")

    reader.open("graph.html")
    reader.find("#graph").send_keys(Keys.RIGHT)
    reader.sees("#chosen h2", "Maren Vale")
    for arrow in (Keys.LEFT, Keys.RIGHT, Keys.UP, Keys.DOWN):
        if reader.texts("#chosen h2") == ["Maren Vale"]:
            reader.press(arrow)
    [chosen] = reader.texts("#chosen h2")
    assert chosen != "Maren Vale"
    reader.press(Keys.ENTER)
    reader.sees("h1", chosen)


def test_the_graph_pans_zooms_and_filters(reader):
    reader.open("graph.html")
    node = reader.node("Maren Vale")
    start = node.rect
    ActionChains(reader.driver).drag_and_drop_by_offset(node, 60, 0).perform()
    reader.until(lambda: abs(node.rect["x"] - start["x"] - 60) < 2)
    assert reader.texts("#chosen h2") == []
    reader.find("#zoom-out").click()
    reader.until(lambda: abs(node.rect["x"] - start["x"] - 60) > 2)
    reader.find("[name=characters]").click()
    reader.until(lambda: not node.is_displayed())
    reader.find("#find").send_keys("gull")
    reader.until(lambda: reader.texts("#graph text") == ["Gullwick"])
    reader.press(Keys.ENTER)
    reader.sees("#chosen h2", "Gullwick")


def test_scripts_show_hostile_text_as_text(reader):
    reader.open("graph.html")
    reader.find("#find").send_keys("imp", Keys.ENTER)
    reader.sees("#chosen h2", HOSTILE)
    reader.find("#search").send_keys("<img")
    reader.sees("#results b", HOSTILE)
    assert reader.driver.find_elements("css selector", "img") == []


def test_every_page_fits_a_phone_and_the_theme_switches(reader):
    for path in Path("my site").rglob("*.html"):
        reader.open(path.relative_to("my site").as_posix(), width=360)
        assert reader.driver.execute_script("return document.documentElement.scrollWidth") <= 360
    colour = reader.find("body").value_of_css_property("background-color")
    reader.find("#theme").click()
    assert reader.find("body").value_of_css_property("background-color") != colour


def test_without_scripts_pages_quotes_and_long_lists_still_open(reader):
    reader.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        reader.open("characters.html")
        assert not reader.find("#search").is_displayed()
        reader.find(".card[href*=maren]").click()
        reader.find(".more summary").click()
        reader.find(".cite").click()
        assert reader.texts("blockquote") == ["“Her cat is grey.”"]
        reader.open("graph.html")
        assert "needs JavaScript" in reader.find("main").text
        assert not reader.find("#find").is_displayed()
    finally:
        reader.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})


def test_each_view_shows_its_own_relations_scenes_and_games(browse, table):
    campaign.build(table)
    table.write(".wiki-context.yaml", f"party: {PARTY}\n")
    lore = campaign.entities()
    lore[GIDEON]["facts"] += [
        {"text": "Gideon hates Bram.", "secret": True, **tie("enemy", BRAM)},
        {"text": "Gideon has a zither.", "secret": True, "known_to": [WREN]},
    ]
    lore["events/two"]["scenes"][0] |= {"secret": True, "summary": "A wyvern cheats."}

    def seen(*flags):
        reader = browse(lore, *flags)
        reader.open("index.html")
        home = reader.texts(".edition, .last-time h3")
        found = [word for word in ("zither", "wyvern", "handbell") if reader.search(word)]
        reader.open("recaps/debts.html")
        scenes = reader.texts(".scenes h3")
        reader.open(f"graph.html#{GIDEON}.html")
        reader.sees("#chosen h2", "Gideon")
        return home, found, scenes, [said for said in reader.texts("#chosen li") if "enemy" in said]

    assert seen("--as", "gm") == (
        ["The game master’s copy: it shows secrets", "The Dive"],
        ["zither", "wyvern", "handbell"],
        ["secret Dice", "The gate"],
        ["Bram→ enemy (secret)"],
    )
    for_wren = ["For the eyes of Wren only", "The Dive"]
    assert seen("--as", "Wren") == (for_wren, ["zither", "handbell"], ["The gate"], [])
    assert seen("--until", "two") == (["Debts"], [], ["The gate"], [])


def test_long_lists_are_folded_counted_and_reachable(browse):
    guards = {
        f"characters/guard-{n}": {"entity": f"{'AB'[n % 2]}{n} Guard", "facts": ["Serves Keep."]}
        for n in range(70)
    }
    quests = {f"threads/quest-{n}": {"entity": f"Quest {n}"} for n in range(12)}
    reader = browse({**guards, **quests, "locations/keep": {"entity": "Keep"}})
    reader.open("index.html", width=360)
    assert len(reader.texts(".news li")) == 8
    reader.find(".news summary").click()
    assert len(reader.texts(".news li")) == 12
    assert len(reader.search("guards")) == 30
    assert reader.texts("#tally") == ["The first 30 of 70 results"]
    reader.open("characters.html", width=360)
    assert reader.texts(".letters a") == ["A", "B"] and len(reader.texts(".card")) == 70
    reader.open("locations/keep.html", width=360)
    reader.find("#backlinks summary").click()
    assert len(reader.texts("#backlinks a")) == 70
    reader.open("graph.html#locations/keep.html")
    reader.sees("#chosen .rest", "and 30 more")
