"""What a game costs with the LLM engine as the wiki grows: llm_cost.py [GAME].

A loopback server answers at about 150 claims a game. Tokens are characters over four, counting
the schema as part of each prompt. In the larger wikis, half of the game's names are known
already, with ten facts each, so that planning has work to do.
"""

import json
import os
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from make_wiki import entity, make_wiki
from model_server import NAME, ModelServer, naive
from support import cli


def longest_chain(calls):
    chains = {}
    for number, call in enumerate(calls):
        earlier = (chains[n] for n in chains if calls[n].ended <= call.started)
        chains[number] = 1 + max(earlier, default=0)
    return max(chains.values())


def know_half(root, text):
    for name in sorted(set(NAME.findall(text)))[::2]:
        slug = name.lower().replace(" ", "-")
        known = entity(random.Random(name), name, slug, "characters")
        (root / "characters" / f"{slug}.yaml").write_text(known, "utf-8")


def measure(game, size, scratch):
    text, server = game.read_text("utf-8"), ModelServer()

    def answer(call):
        time.sleep(1)  # long enough for calls that can overlap to do so
        return naive(call, every=len(text) // 165)

    server.answer = answer
    os.environ["AUTO_LOREBOOK_HOME"] = str(scratch / "home")
    if size:
        make_wiki(scratch / "wiki", size)
        know_half(scratch / "wiki", text)
    cli("wiki", "use", scratch / "wiki")
    cli("config", "set", "models.base_url", server.url)
    cli("config", "set", "models.concurrency", "8")
    source_id = cli("ingest", game).out.strip()
    for stage in ("read", "plan", "extract"):
        cli(stage, source_id, "--yes")
    server.close()

    def ratio(calls):
        return sum(len(c.prompt + json.dumps(c.body["response_format"])) for c in calls) / len(text)

    claims = len(cli("proposals", "list", "--json").json)
    figures = ratio(server.calls), ratio(server.of("transcript"))
    print(f"{size:>8,} {claims:>7} {figures[0]:>7.2f} {figures[1]:>7.2f}", end="")
    print(f"{len(server.calls):>7}{longest_chain(server.calls):>7}")


if __name__ == "__main__":
    default = Path(os.environ.get("AUTO_LOREBOOK_SAMPLES", "."), "crd3/episodes/C2E004.txt")
    print("Entities  Claims  Prompt    Read  Calls  Chain")
    for entities in (0, 1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(sys.argv[1]) if sys.argv[1:] else default, entities, Path(folder))
