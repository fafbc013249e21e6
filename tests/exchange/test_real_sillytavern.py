"""Loads exports into an installed SillyTavern. Its page does the converting and the scanning."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest
from exchange.books import card, row, saved, world_info
from support import cli

INSTALLED = os.environ.get("AUTO_LOREBOOK_TEST_SILLYTAVERN")
PROGRAM = Path(INSTALLED or "").resolve()

pytestmark = pytest.mark.skipif(not INSTALLED, reason="AUTO_LOREBOOK_TEST_SILLYTAVERN is not set")

# Nothing here may reach another machine.
CONFIG = {
    "listen": False,
    "whitelistDockerHosts": False,
    "browserLaunch": {"enabled": False},
    "extensions": {"autoUpdate": False, "models": {"autoDownload": False}},
    "enableDownloadableTokenizers": False,
    "enableServerPlugins": False,
    "enableServerPluginsAutoUpdate": False,
}
HELPERS = """
const W = await import('/scripts/world-info.js'), S = await import('/script.js');
const fired = async (said) => [...(await W.checkWorldInfo([said], 8192, true)).allActivatedEntries]
    .map((entry) => entry.comment).sort();
"""


def serve(root, model_url):
    settings = json.loads((PROGRAM / "default/content/settings.json").read_bytes())
    settings |= {"firstRun": False, "main_api": "openai"}
    settings["oai_settings"] |= {"chat_completion_source": "custom", "custom_url": model_url}
    settings["power_user"]["world_import_dialog"] = False
    (root / "data/default-user").mkdir(parents=True)
    (root / "data/default-user/settings.json").write_text(json.dumps(settings))
    (root / "config.yaml").write_text(json.dumps(CONFIG))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--configPath", root / "config.yaml", "--dataRoot", root / "data", "--port", str(port)]
    with (root / "log").open("w") as log:
        command = ["node", PROGRAM / "server.js", *flags]
        return subprocess.Popen(command, stdout=log, stderr=log), port


@pytest.fixture
def in_page(tmp_path, server):
    """Runs JavaScript in SillyTavern's page."""
    from pages import browser

    root = tmp_path / "sillytavern"
    process, port = serve(root, server.url)
    try:
        deadline = time.monotonic() + 400
        while "is listening" not in (said := (root / "log").read_text("utf-8")):
            assert process.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.5)
        with browser.start() as driver:
            driver.set_script_timeout(120)
            driver.get(f"http://127.0.0.1:{port}/")

            def run(script, *values):
                return driver.execute_script(
                    f"return (async (...given) => {{ {HELPERS} {script} }})(...arguments)"
                    ".catch((error) => error.stack)",
                    *values,
                )

            run("await new Promise((go) => S.eventSource.on(S.event_types.APP_READY, go))")
            yield run
    finally:
        process.kill()
        process.wait()


def test_exports_fire_in_sillytavern(table, in_page):
    table.write("characters/odo.yaml", "entity: Odo\naliases: [the Sexton]\nfacts: [He digs.]\n")
    table.write("locations/fen.yaml", "entity: Éa Fen\nfacts: [It floods.]\n")
    script = """await W.importWorldInfo(new File([given[0]], 'Old Woods.json'));
        W.selected_world_info.push('Old Woods');
        const found = [];
        for (const said of ['Ask the sexton.', 'To Éa Fen!', 'Hm.']) found.push(await fired(said));
        W.selected_world_info.length = 0;
        return found"""
    assert in_page(script, cli("export", "sillytavern").out) == [["Odo"], ["Éa Fen"], []]

    # An entry that waits for recursion fires on the chat itself, once any other entry has fired.
    late = row("Late", "It rings.", "bell", delayUntilRecursion=True, disable=False)
    script = """await W.importWorldInfo(new File([given[0]], 'Late.json'));
        W.selected_world_info.push('Late');
        const found = [await fired('A bell.'), await fired('A bell and a gull.')];
        W.selected_world_info.length = 0;
        return found"""
    book = json.dumps(world_info(late, row("Gull", "It cries.", "gull")))
    assert in_page(script, book) == [[], ["Gull", "Late"]]

    # The card links to the book above, which is installed and knows nothing of Ila.
    table.write("characters/ila.yaml", "entity: Ila\nfacts: [She guides.]\n")
    linked = card({"name": "Old Woods", "entries": []})
    linked["data"] |= dict.fromkeys(["description", "personality", "scenario", "mes_example"], "")
    linked["data"] |= {"tags": [], "extensions": {"world": "Old Woods"}}
    cli("export", "card-book", "--into", saved(linked), "--output", "oda.json")
    script = """const file = new File([given[0]], 'oda.json', {type: 'application/json'});
        await S.processDroppedFiles([file]);
        const at = S.characters.findIndex((character) => character.name === 'Oda');
        await S.selectCharacterById(at);
        const before = S.characters[at].data.extensions.world || null;
        await W.importEmbeddedWorldInfo(true);
        await W.charUpdatePrimaryWorld('saltmarch');
        (await import('/scripts/authors-note.js')).setFloatingPrompt();  // as a turn does first
        return [before, S.characters[at].data.extensions.world, await fired('Where is Ila?')]"""
    assert in_page(script, Path("oda.json").read_text("utf-8")) == [None, "saltmarch", ["Ila"]]
