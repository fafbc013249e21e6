"""The site's search, in a real browser."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from selenium.webdriver import Keys

LORE = {
    "characters/maren": {"entity": "Maren Vale", "aliases": ["the Lamp Widow"]},
    "characters/marek": {"entity": "Marek", "facts": ["He sells eels to Maren Vale."]},
    "characters/soren": {"entity": "Søren Brück"},
    "characters/phyllida": {"entity": "Phyllida"},
    "characters/kaz": {"entity": "Kaz'rith"},
    "characters/keeper": {"entity": "灯台守"},
    "characters/gild": {"entity": "Gild"},
    "factions/tidewardens": {"entity": "Tidewardens", "facts": ["They take gold from ferries."]},
    "factions/wolves": {"entity": "The Grey Wolves"},
    "locations/gullwick": {"entity": "Gullwick"},
    "locations/abbey": {"entity": "Eel Abbey"},
    "items/bell": {"entity": "The Drowned Bell"},
    "events/founding": {"entity": "The Tidewardens Rise", "facts": ["One.", "Two.", "Three."]},
    "threads/debt": {"entity": "Maren's debt", "facts": ["One.", "Two.", "Three."]},
}
NAMES = {
    "Maren Vale": ["maren", "Maren’s", "marens", "marne vale", "lamp widows", "maren hill"],
    "Marek": ["marek", "marekk"],
    "Søren Brück": ["soren", "BRUCK", "sören"],
    "Phyllida": ["filida", "phyl", "phylida"],
    "Kaz'rith": ["kazrith", "kaz rith", "kaz’rith's"],
    "灯台守": ["台守"],
    "Tidewardens": ["the tidewardens", "warden", "tide wardens", "tidewradens", "tidwar"],
    "The Grey Wolves": ["wolf", "gray wolves"],
    "Gullwick": ["gull wick", "gulwik", "wick", "gul wik"],
    "Eel Abbey": ["eelabbey", "abbey of eels"],
    "The Drowned Bell": ["bells", "a drowned bel", "drownd"],
}  # fmt: skip


def test_a_half_remembered_name_comes_first_in_search_and_in_the_graph(browse):
    reader = browse(LORE)
    reader.open("graph.html")
    wanted = {query: [name] for name, queries in NAMES.items() for query in queries}
    assert {query: reader.search(query)[:1] for query in wanted} == wanted
    assert reader.search("gold") == ["Tidewardens", "Gild"]  # a word that is there beats a guess
    assert reader.search("ferry") == ["Tidewardens"]
    assert reader.search("sells marren") == ["Marek"]
    assert reader.search("xylophone") == reader.search("(.*") == []
    reader.find("#find").send_keys("the lamp widdow", Keys.ENTER)
    reader.sees("#chosen h2", "Maren Vale")


@pytest.fixture
def host():
    """Serves the site under a sub-path. `faults` says what the next requests for its data get."""
    state = SimpleNamespace(faults=[], go_on=threading.Event())

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            fault = state.faults.pop(0) if "search-data" in self.path and state.faults else None
            if fault == "slow":
                state.go_on.wait(30)
            elif fault:
                self.path = self.path.replace("search-data", fault)
            super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=Path.cwd())) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        state.url = f"http://127.0.0.1:{server.server_port}/{quote('my site')}"
        yield state
        state.go_on.set()
        server.shutdown()


def test_slow_data_is_announced_and_enter_is_kept(host, browse):
    reader = browse(LORE)
    reader.root, host.faults = host.url, ["slow"]
    reader.open("items/the-drowned-bell.html")
    reader.press("/", "gullwick", Keys.ENTER)
    reader.sees("#tally", "Loading the search…")
    host.go_on.set()
    reader.sees("h1", "Gullwick")
    reader.find(".top nav a[href$='graph.html']").click()
    reader.node("Gullwick")


@pytest.mark.parametrize("instead", ["missing", "graph-data"])
def test_data_that_fails_or_is_something_else_is_asked_for_again(host, browse, instead):
    reader = browse(LORE)
    reader.root, host.faults = host.url, [instead, "slow"]
    reader.open("index.html")
    reader.press("/", "gullwick", Keys.ENTER)
    reader.sees("#tally", "Search could not load. Trying again…")
    host.go_on.set()
    reader.sees("h1", "Gullwick")
    assert all("404" in entry["message"] for entry in reader.driver.get_log("browser"))
