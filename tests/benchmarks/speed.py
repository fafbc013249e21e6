"""Speed at 100, 1,000 and 10,000 entities, as ratios within one run: speed.py [FOLDER].

Commands run as processes; each figure is the fastest of several runs. A folder, if given, keeps
the wikis for the next run.
"""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml
from make_wiki import make_wiki

import auto_lorebook
from auto_lorebook.pages.render import render_stale
from auto_lorebook.review.decisions import Approve
from auto_lorebook.review.session import Session
from auto_lorebook.wiki.wiki import Wiki

PROGRAM = str(Path(sys.executable).with_name("auto-lorebook"))
SIZES = (100, 1_000, 10_000)
APPROVALS = 15
# Each with its limit, in times `import typer`. The synthetic facts use only 25 words between them.
QUICK = [
    (3, "entities", "show", "Probe Target"),
    (3, "status"),
    (4, "brief"),
    (4, "search", "Probe Targit"),
    (4, "search", "who built the north gate?"),
    (4, "context", "Probe Target waits at the old gate."),
]
# typer loads pydantic to parse any argument, so no command can be quicker than this.
SMALLEST = "import gc, typer; gc.disable()\ndef main(name: str): gc.freeze()\ntyper.run(main)"
# Reports the peak memory of a command without counting this process's own.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


def timed(*command, runs=1, allow=(0,)):
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        ran = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
        times.append(time.perf_counter() - began)
        assert ran.returncode in allow, ran.stderr
    return min(times)


def ours(size, *args, **options):
    return timed(PROGRAM, "--wiki", f"w{size}", *args, **options)


def against_typer(*command):
    """Alternating the two keeps a change in the machine's load from favouring either."""
    pairs = [(timed(*command), timed(sys.executable, "-c", "import typer")) for _ in range(25)]
    return min(own for own, _ in pairs) / min(unit for _, unit in pairs)


def approvals(root, subjects):
    """The median time from the key to the next card, pages included."""
    stamp = time.time_ns()
    said = [f"{subject} owns lamp {stamp + n}." for n, subject in enumerate(subjects)]
    game, nickname = root.parent / "game.txt", ("--wiki", root.name)
    game.write_text("".join(f"GM: {line}\n" for line in said), "utf-8")
    timed(PROGRAM, *nickname, "ingest", game, "--source-id", "bench")
    bullets = (f"- **{subject}**: {line}\n" for subject, line in zip(subjects, said, strict=True))
    (root / "sources/bench/reading.md").write_text("".join(bullets), "utf-8")
    for stage in ("plan", "extract"):
        timed(PROGRAM, *nickname, stage, "bench")
    times = []
    with Wiki(root) as wiki:
        session = Session(wiki, wiki.pending.proposals("bench")[0])
        while session.card():
            began = time.perf_counter()
            session.decide(Approve())
            render_stale(wiki)
            session.card()
            times.append(time.perf_counter() - began)
    timed(PROGRAM, *nickname, "reject-ingest", "bench", "--yes")
    timed(PROGRAM, *nickname, "sources", "remove", "bench", "--yes")
    return statistics.median(times)


def report(what, value, target):
    print(f"{what:<58}{value:>7.2f}  (at most {target}){'' if value <= target else '  MISSED'}")


def main(folder):
    os.environ["AUTO_LOREBOOK_HOME"] = str(folder / "home")
    roots = {size: folder / f"w{size}" for size in SIZES}
    for size, root in roots.items():
        if not root.exists():
            make_wiki(root, size)
        timed(PROGRAM, "wiki", "add", root)
        ours(size, "render")
    small, middle, large = SIZES
    unit = timed(sys.executable, "-c", "import typer", runs=9)
    print(f"import typer: {unit * 1000:.0f} ms")

    shutil.rmtree(roots[large] / ".wiki-state/cache")
    building, began = ours(large, "status"), time.perf_counter()
    for path in roots[large].glob("*/*.yaml"):
        yaml.load(path.read_bytes(), yaml.CSafeLoader)
    report("Index from nothing / PyYAML's C loader", building / (time.perf_counter() - began), 1)

    report("--help / import typer", against_typer(PROGRAM, "--help"), 2)
    least = against_typer(sys.executable, "-c", SMALLEST, "x")
    print(f"An empty typer command with one argument / import typer: {least:.2f}")
    for limit, *args in QUICK:
        command = (PROGRAM, "--wiki", f"w{large}", *args)
        name = " ".join(args)[:36]
        report(f"{name} / import typer", against_typer(*command), limit)
        peak = subprocess.run([sys.executable, "-c", PEAK, *command], capture_output=True).stdout
        report(f"{name}, MB", float(peak), 150)

    for kind, subjects in (
        ("a known entity", ["Probe Target"] * APPROVALS),
        ("a new entity", [f"Newcomer{chr(97 + n)}" for n in range(APPROVALS)]),
    ):
        few, many = (approvals(roots[size], subjects) for size in (small, large))
        report(f"Approval for {kind} / the same at 100", many / few, 1.5)
        report(f"Approval for {kind} / import typer", many / unit, 1)

    for args in (("entities", "duplicates"), ("check",), ("render",)):
        few, many = (ours(size, *args, runs=2, allow=(0, 1)) for size in (middle, large))
        report(f"{' '.join(args)} ({many:.1f} s) / the same at 1,000", many / few, 12)


if __name__ == "__main__":
    compileall.compile_dir(Path(auto_lorebook.__file__).parent, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
