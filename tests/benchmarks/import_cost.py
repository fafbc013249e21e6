"""How the time of `import` grows with a book, timed within one process."""

import contextlib
import io
import json
import os
import random
import tempfile
import time
from pathlib import Path

from auto_lorebook.cli.main import main

WORDS = "ferry bell marsh reeve lantern eel tithe oath winter harbour guild relic".split()


def book(size: int) -> dict:
    """The hard kind: every title starts alike, and every entry names others."""
    pick = random.Random(size)
    rows = {}
    for uid in range(size):
        others = " and ".join(f"Entry {pick.randrange(size)}" for _ in range(3))
        text = f"Entry {uid} knows {others}. " + " ".join(pick.choices(WORDS, k=60))
        rows[uid] = {"uid": uid, "key": [f"key{uid}"], "comment": f"Entry {uid}", "content": text}
    return {"entries": rows}


def seconds(*args: object) -> float:
    began = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        try:
            main([str(arg) for arg in args])
        except SystemExit as stop:
            assert not stop.code, args
    return time.perf_counter() - began


def measure(folder: Path, size: int) -> float:
    path = folder / f"{size}.json"
    path.write_text(json.dumps(book(size)), "utf-8")
    seconds("wiki", "use", folder / f"wiki{size}")
    return seconds("import", path, "--yes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["AUTO_LOREBOOK_HOME"] = f"{scratch}/home"
        _, small, large = (measure(Path(scratch), size) for size in (5, 500, 5000))
    print(
        f"500 entries: {small:.2f} s; 5,000: {large:.2f} s; {large / small:.1f} times (at most 12)"
    )
