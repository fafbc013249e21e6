"""Chromium, and a reader who uses a site in it."""

import os
import shutil

from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
).split()


def start():
    options = ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in [*FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # Given both paths, Selenium never starts its manager, which downloads and reports usage.
    return Chrome(options, ChromeService(DRIVER))


class Reader:
    def __init__(self, driver, root):
        self.driver, self.root = driver, root

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def open(self, path, width=1200, height=800):
        self.resize(width, height)
        self.driver.get(address := f"{self.root}/{path}")
        # On a busy machine, the driver can return while the last page is still there.
        script = """return document.readyState == "complete"
            && location.pathname == new URL(arguments[0]).pathname"""
        self.until(lambda: self.driver.execute_script(script, address))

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

    def boxes(self, selector):
        """What shows, as its name and its left, top, right and bottom."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((e) => e.checkVisibility({visibilityProperty: true}))
            .map((e) => [e.closest("a")?.ariaLabel ?? e.textContent, e.getBoundingClientRect()])
            .filter(([, box]) => box.width)
            .map(([name, box]) => [name, [box.left, box.top, box.right, box.bottom]])"""
        return self.driver.execute_script(script, selector)

    def settle(self):
        """Waits for a change of size to be noticed, and then drawn."""
        script = """const frame = () => new Promise(requestAnimationFrame);
            return frame().then(frame).then(frame)"""
        self.driver.execute_script(script)

    def search(self, query):
        """The names of the results, once all has been searched."""
        script = """const box = document.getElementById("search");
            box.value = arguments[0]; box.focus(); box.dispatchEvent(new Event("input"))"""
        self.driver.execute_script(script, query)
        self.until(lambda: any(not said.endswith("…") for said in self.texts("#tally")))
        return self.texts("#results b")
