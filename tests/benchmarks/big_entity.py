"""How the cost of working on one entity grows from 500 facts to 5,000: big_entity.py [NAME...].

Each figure is the median processor time of five runs of a whole command, pages included. Commands
run within this process, so start-up does not flatter the ratio.
"""

import contextlib
import gc
import io
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from auto_lorebook.cli.main import main
from auto_lorebook.files.yaml_read import load_shared

SIZES = (500, 5000)
RUNS = 5
PER_GAME = 50
WREN = "characters/wren-ashby.yaml"
THINGS = "compass parrot dagger lantern mule whistle mirror".split()
FACT = """\
  - id: f-{n:010}
    text: {said}
    about: [locations/gullwick]
    section: history
    source_id: game-{game}
    locator: line {line}
    speaker: GM
    raw_transcript_span: {said}
    approved_at: "2026-03-12T10:00:00Z"
    created_by_ingest: game-{game}
"""


def seconds(*args, code=0):
    load_shared.cache_clear()  # a real command starts with nothing in memory
    gc.collect()
    said, began = io.StringIO(), time.process_time()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            main([str(arg) for arg in args])
        except SystemExit as stop:
            assert (stop.code or 0) == code, (args, said.getvalue()[-500:])
    return time.process_time() - began


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def edit(path, old, new):
    write(path, path.read_text("utf-8").replace(old, new))


def build(root, size):
    """Wren's facts, each quoting one of many games, and seven proposals for more."""
    seconds("wiki", "use", root)
    said = [f"Wren Ashby sailed past the point, on day {n}." for n in range(size)]
    for game in range(size // PER_GAME):
        lines = said[game * PER_GAME : (game + 1) * PER_GAME]
        write(root / f"sources/game-{game}/transcript.txt", "".join(f"GM: {s}\n" for s in lines))
        info = f"source_id: game-{game}\nsource_type: script\ntranscript_filename: transcript.txt\n"
        write(root / f"sources/game-{game}/info.yaml", info)
    facts = (
        FACT.format(n=n, said=text, game=n // PER_GAME, line=n % PER_GAME + 1)
        for n, text in enumerate(said)
    )
    write(root / WREN, "entity: Wren Ashby\nfacts:\n" + "".join(facts))
    write(root / "characters/wren-reed.yaml", "entity: Wren Reed\n")
    write(root / "locations/gullwick.yaml", "entity: Gullwick\n")
    # With no secret at all, the commit would skip its check.
    write(root / "characters/zorvath.yaml", "entity: Zorvath\nsecret: true\nfacts: [He waits.]\n")
    news = [f"Wren Ashby owns a silver {thing}." for thing in THINGS]
    write(root.parent / "new.txt", "".join(f"GM: {line}\n" for line in news))
    seconds("ingest", root.parent / "new.txt", "--source-id", "new")
    write(root / "sources/new/reading.md", "".join(f"- **Wren Ashby**: {line}\n" for line in news))
    seconds("plan", "new", "--engine", "offline")
    seconds("extract", "new")


def proposals(root):
    return sorted(path.stem for path in root.glob(".wiki-state/pending/new/proposals/*.yaml"))


def settled(*args, code=0):
    seconds("render")
    return seconds(*args, code=code)


def approve_one(root):
    return settled("proposals", "approve", proposals(root)[0])


def approve_seven(root):
    assert len(proposals(root)) == 7
    return settled("proposals", "approve", *proposals(root))


def review_seven(root):
    spent = settled("review", "--yes")
    assert not proposals(root)
    return spent


def merge(root):
    return settled("entities", "merge", "Wren Ashby", "Wren Reed", "--yes")


def merge_with_comments(root):
    edit(root / WREN, "section: history", "section: history  # or was it?")
    return merge(root)


def undo_merge_after_an_edit(root):
    merge(root)
    edit(root / "characters/wren-reed.yaml", "on day 7.", "on day seven.")
    return settled("undo")


def check(root):
    return settled("check")


def check_with_a_fault_in_each_fact(root):
    edit(root / WREN, "locations/gullwick", "locations/nowhere")
    return settled("check", code=1)


def drive(root, ours, theirs, code):
    base = (root / WREN).read_text("utf-8")
    for name, text in (("base", base), ("ours", ours(base)), ("theirs", theirs(base))):
        write(root / name, text)
    sides = (root / name for name in ("base", "ours", "theirs"))
    return seconds("git", "merge-file", *sides, WREN, code=code)


def merge_driver(root):
    return drive(root, lambda base: f"{base}  - Ours.\n", lambda base: f"{base}  - Theirs.\n", 0)


def merge_driver_with_a_conflict_in_each_tenth_fact(root):
    ours, theirs = (
        lambda base, end=end: base.replace("0.\n    about", end + "\n    about") for end in "!?"
    )
    return drive(root, ours, theirs, 1)


def once(job, template):
    root = template.with_name("wiki")
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(template, root)
    seconds("wiki", "use", root)
    return job(root)


def compare(one, other):
    """Alternating the two keeps a change in the machine's load from favouring either."""
    pairs = [(once(*one), once(*other)) for _ in range(RUNS)]
    return map(statistics.median, zip(*pairs, strict=True))


def report(what, value, target):
    print(f"{what:<72}{value:>6.1f}  (at most {target}){'' if value <= target else '  MISSED'}")


GROWING = (
    approve_one,
    merge,
    merge_with_comments,
    undo_merge_after_an_edit,
    check,
    check_with_a_fault_in_each_fact,
    merge_driver,
    merge_driver_with_a_conflict_in_each_tenth_fact,
)


def measure(folder, names):
    small, large = templates = [folder / f"template-{size}" for size in SIZES]
    for root, size in zip(templates, SIZES, strict=True):
        build(root, size)
    for job in (job for job in GROWING if not names or job.__name__ in names):
        few, many = compare((job, small), (job, large))
        report(f"{job.__name__}: {few:.2f} s, then {many:.2f} s", many / few, 12)
        for batch in (approve_seven, review_seven) if job is approve_one else ():
            one, seven = compare((job, large), (batch, large))
            report(f"{batch.__name__} / approve_one: {seven:.2f} s", seven / one, 2.5)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # as the program does
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["AUTO_LOREBOOK_HOME"] = f"{scratch}/home"
        measure(Path(scratch), sys.argv[1:])
