"""An installed SillyTavern, in Chromium. Its page does the converting, scanning and prompting."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

INSTALLED = os.environ.get("AUTO_LOREBOOK_TEST_SILLYTAVERN")
PROGRAM = Path(INSTALLED or "").resolve()

needed = pytest.mark.skipif(not INSTALLED, reason="AUTO_LOREBOOK_TEST_SILLYTAVERN is not set")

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
    settings["oai_settings"] |= {"custom_model": "local", "openai_max_context": 16000}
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


@contextmanager
def page(root, model_url):
    """Runs JavaScript in SillyTavern's page."""
    from pages import browser

    process, port = serve(root, model_url)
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
