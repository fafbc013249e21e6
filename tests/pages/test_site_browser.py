"""The site in a real browser, over file://."""

import json
import os
import shutil
from pathlib import Path

import pytest
import yaml
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.support.wait import WebDriverWait
from support import cli

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
).split()
HOSTILE = "<img src=x onerror=alert(1)> Imp"
LORE = {
    "characters/maren": {
        "entity": "Maren Vale",
        "aliases": ["the Lamp Widow"],
        "facts": [
            {"text": "She guards Gullwick.", "relation": {"to": "Gullwick", "type": "keeper"}},
            *(f"She has lit lamp {number}." for number in range(40)),
            {"text": "She keeps a grey cat.", "raw_transcript_span": "Her cat is grey."},
        ],
    },
    "locations/gullwick": {"entity": "Gullwick", "facts": ["It stands on eleven piers."]},
    "characters/keeper": {"entity": "灯台守", "facts": ["Maren Vale taught him."]},
    "items/imp": {"entity": HOSTILE, "facts": [f"{HOSTILE} haunts Gullwick. {'long' * 60}"]},
    "events/flood": {"entity": "The Flood", "date": "1492-3-4"},
}


@pytest.fixture(scope="module")
def chromium():
    options = ChromeOptions()
    options.binary_location = CHROMIUM
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND", *["--no-sandbox"] * as_root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # Given both paths, Selenium never starts its manager, which downloads and reports usage.
    with Chrome(options, ChromeService(DRIVER)) as driver:
        yield driver


class Reader:
    def __init__(self, driver, root):
        self.driver, self.root = driver, root

    def open(self, path, width=1200):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get(f"{self.root}/{path}")

    def until(self, condition):
        return WebDriverWait(self.driver, 30, 0.05).until(lambda _: condition())

    def texts(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((e) => e.checkVisibility()).map((e) => e.textContent.trim())"""
        return self.driver.execute_script(script, selector)

    def sees(self, selector, text):
        self.until(lambda: text in self.texts(selector))

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector))

    def node(self, name):
        return self.find(f'#graph a[aria-label="{name}"][transform] circle')

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()


@pytest.fixture
def reader(chromium, table):
    """Whatever a test does, there must be no console error and no request outside the site."""
    for path, fields in LORE.items():
        table.write(f"{path}.yaml", yaml.safe_dump(fields))
    cli("export", "site", "--output", "my site")
    root = Path("my site").resolve().as_uri()
    chromium.get("about:blank")
    chromium.get_log("performance")
    yield Reader(chromium, root)
    assert chromium.get_log("browser") == []
    events = (json.loads(entry["message"])["message"] for entry in chromium.get_log("performance"))
    asked = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    urls = [ask["request"]["url"] for ask in asked if not ask["documentURL"].startswith("chrome")]
    assert urls and [url for url in urls if not url.startswith((f"{root}/", "data:"))] == []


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
