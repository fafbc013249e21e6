"""What the offline engine costs through the real commands: offline_cost.py.

Times the longest game under AUTO_LOREBOOK_SAMPLES, and ten times as much text made of all the
games. Time is processor time, so that a busy machine does not change it. Needs Linux or macOS.
"""

import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from entities import COMMAND, cli, environment, games

OFFLINE = ("--yes", "--engine", "offline")
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def usage(scratch, *arguments):
    """The seconds and peak megabytes of one command."""
    process = subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        env=environment(scratch),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`{arguments[0]}` failed.")
    return used.ru_utime + used.ru_stime, used.ru_maxrss * BYTES_PER_UNIT / 1e6


def measure(text):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "game.txt").write_text(text, "utf-8")
        cli(scratch, "wiki", "use", scratch / "wiki")
        costs = [
            usage(scratch, "ingest", scratch / "game.txt"),
            usage(scratch, "read", "game", *OFFLINE),
            usage(scratch, "plan", "game", *OFFLINE),
            usage(scratch, "extract", "game"),
        ]
    seconds, peak = sum(cost[0] for cost in costs), max(cost[1] for cost in costs)
    print(f"{len(text.split()):>9,}{seconds:>9.1f}{costs[1][0]:>9.1f}{peak:>9.0f}", flush=True)
    return seconds, costs[1][0]


def main():
    texts = [game.read_text("utf-8") for game in games()]
    one, ten = max(texts, key=len), ""
    for text in cycle(texts):
        ten += text
        if len(ten) >= 10 * len(one):
            break
    print("    Words  Seconds  Reading  Peak MB")
    small, large = measure(one), measure(ten[: 10 * len(one)])
    whole, reading = (much / little for much, little in zip(large, small, strict=True))
    print(f"Ten times the text takes {whole:.1f} times as long; `read` alone, {reading:.1f}.")


if __name__ == "__main__":
    main()
