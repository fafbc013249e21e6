"""A repeated search as the players, over the same search as the game master: players_search.py.

The wiki holds every sample game, shared with the players, and each game has secret facts that quote
it, so its passages must be cut before players see them.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import yaml
from support import COMMAND, cli

SECRETS_A_GAME = 5


def fill(root):
    facts = []
    for game in sorted(Path(os.environ["AUTO_LOREBOOK_SAMPLES"], "crd3/episodes").glob("*.txt")):
        source_id = cli("ingest", game).out.strip()
        cli("sources", "set", source_id, "--shared")
        lines = enumerate(game.read_text("utf-8").splitlines(), 1)
        long = [(number, line.partition(": ")[2]) for number, line in lines if len(line) > 200]
        for number, said in long[10 : 10 + SECRETS_A_GAME]:
            cited = {
                "source_id": source_id,
                "locator": f"line {number}",
                "raw_transcript_span": said,
            }
            facts.append({"text": f"Secret number {len(facts)}.", "secret": True} | cited)
    (root / "concepts/prep.yaml").write_text(yaml.safe_dump({"entity": "Prep", "facts": facts}))


def seconds(*view):
    times = []
    for _ in range(8):
        start = sum(os.times()[2:4])
        command = [*COMMAND, "search", "the tavern keeper", *view]
        assert subprocess.run(command, capture_output=True, check=True).stdout
        times.append(sum(os.times()[2:4]) - start)
    return statistics.median(times[1:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["AUTO_LOREBOOK_HOME"] = f"{scratch}/home"
        cli("wiki", "use", f"{scratch}/wiki")
        fill(Path(scratch, "wiki"))
        master, players = seconds(), seconds("--as", "players")
        print(f"Game master {master:.3f} s, players {players:.3f} s: {players / master:.2f}")
