import json
from pathlib import Path

import pytest
import yaml
from support import cli


@pytest.fixture(scope="session")
def chromium():
    from pages import browser

    if not (browser.CHROMIUM and browser.DRIVER):
        pytest.skip("needs chromium and chromedriver")
    with browser.start() as driver:
        yield driver


@pytest.fixture
def browse(chromium, table):
    """Writes entities, exports the site, and gives its reader, over file://.

    Whatever a test does, there must be no console error and no request outside the site.
    """
    from pages.browser import Reader

    reader = Reader(chromium, Path("my site").resolve().as_uri())

    def export(lore, *flags):
        for path, fields in lore.items():
            table.write(f"{path}.yaml", yaml.safe_dump(fields))
        cli("export", "site", "--output", "my site", *flags)
        return reader

    chromium.get("about:blank")
    chromium.get_log("performance")
    chromium.get_log("browser")
    yield export
    assert chromium.get_log("browser") == []
    events = (json.loads(entry["message"])["message"] for entry in chromium.get_log("performance"))
    asked = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    urls = [ask["request"]["url"] for ask in asked if not ask["documentURL"].startswith("chrome")]
    assert urls and [url for url in urls if not url.startswith((f"{reader.root}/", "data:"))] == []
