"""What `serve` adds before the first token at 10,000 entities: proxy_cost.py [FOLDER].

A folder, if given, keeps the wiki for the next run. The model is a script on loopback. A figure is
the median wait through the proxy less the median wait without it, over the median `import typer`.
"""

import json
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from make_wiki import make_wiki
from speed import report, timed

sys.path.insert(0, str(Path(__file__).parent.parent))
from model_server import ModelServer, streamed
from proxy.running import Proxy, rows
from support import COMMAND

TURNS, STREAMS, PIECES = 25, 20, 200
READING = 0.5  # seconds after each reply, so that what the proxy does then is in neither timing
SETTLE = 2.1  # seconds, until which a new file is taken for one that may still change


def listen(url, messages):
    """The seconds to the first text, and all the text."""
    began, first, text = time.perf_counter(), None, ""
    connection = HTTPConnection(urlsplit(url).netloc, timeout=120)
    body = {"model": "m", "stream": True, "messages": rows("s: Play.", *messages)}
    connection.request("POST", "/v1/chat/completions", json.dumps(body))
    for line in connection.getresponse():
        for choice in json.loads(line[5:])["choices"] if line.startswith(b"data:") else ():
            if piece := choice["delta"].get("content"):
                first, text = first or time.perf_counter() - began, text + piece
    connection.close()
    return first, text


def added(proxy, model, names, before_each=lambda: None):
    """Plays a chat in which each turn names another entity."""
    chat, waits = [], []
    for name in names:
        chat.append(f"u: We ask {name} about the old north gate.")
        before_each()
        through, reply = listen(proxy.url, chat)
        assert f"## {name}" in model.calls[-1].prompt
        time.sleep(READING)
        unit = timed(sys.executable, "-c", "import typer")
        waits.append((through, listen(model.url, chat)[0], unit))
        chat.append(f"a: {reply}")
    through, direct, unit = map(statistics.median, zip(*waits, strict=True))
    return (through - direct) / unit


def whole_streams(proxy, model):
    """No stream may end until all have begun."""
    pieces = [f"word{n} " for n in range(PIECES)]
    everyone = threading.Barrier(STREAMS, timeout=100)

    def answer(call):
        everyone.wait()
        return streamed(call.prompt[-3:], *pieces)

    model.answer = answer
    with ThreadPoolExecutor(STREAMS) as pool:
        texts = pool.map(lambda n: listen(proxy.url, [f"u: Probe {n:03}"])[1], range(STREAMS))
        return sum(text == f"{n:03}{''.join(pieces)}" for n, text in enumerate(texts))


def main(folder):
    os.environ["AUTO_LOREBOOK_HOME"] = str(folder / "home")
    if not (root := folder / "wiki").exists():
        make_wiki(root, 10_000)
    model, edited = ModelServer(), root / "concepts/weather.yaml"
    timed(*COMMAND, "wiki", "use", root)
    timed(*COMMAND, "config", "set", "models.base_url", model.url)
    files = random.Random(0).sample(sorted(root.glob("characters/*.yaml")), 2 * TURNS)
    names = [path.read_text("utf-8").split("entity: ")[1].partition("\n")[0] for path in files]

    def edit():
        edited.write_text(f"entity: Weather\nfacts: [It rained {time.time()} times.]\n", "utf-8")

    # With no secret at all, a players' view need not look for hidden names.
    hidden = root / "characters/hidden.yaml"
    for view, has_secret in (("players", False), ("players", True), ("gm", True)):
        hidden.write_text(f"entity: Hidden One\nsecret: {has_secret}\n", "utf-8")
        model.answer = lambda call: streamed("The gate ", f"creaks {len(model.calls)} times.")
        timed(*COMMAND, "memory", "forget", "--all", "--yes", "--as", view)
        time.sleep(SETTLE)
        proxy = Proxy("--as", view, "--keep")
        try:
            label = f"as {view}, with {'a' if has_secret else 'no'} secret: wait / import typer"
            report(label, added(proxy, model, names[:TURNS]), 1)
            report("  just after an edit", added(proxy, model, names[TURNS:], edit), 1)
            time.sleep(SETTLE)
            print(f"  {whole_streams(proxy, model)} of {STREAMS} streams at once finished whole")
        finally:
            proxy.close()
    model.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
