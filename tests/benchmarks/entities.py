"""How well proposals name a game's entities: entities.py [--engine offline|llm] [GAME ...].

Each game under AUTO_LOREBOOK_SAMPLES goes into an empty wiki through the real commands, as it was
transcribed and again without case, punctuation or speakers. `--engine llm` uses your own models
and key, and costs what those readings cost.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import score
import yaml

from auto_lorebook.config.settings import Home

COMMAND = [sys.executable, "-m", "auto_lorebook"]


def games(wanted=()):
    folder = Path(os.environ.get("AUTO_LOREBOOK_SAMPLES", "."), "crd3", "episodes")
    found = [game for game in sorted(folder.glob("*.txt")) if not wanted or game.stem in wanted]
    return found or sys.exit(f"No games in {folder}. Set AUTO_LOREBOOK_SAMPLES.")


def environment(scratch):
    return {**os.environ, "AUTO_LOREBOOK_HOME": str(scratch / "home")}


def cli(scratch, *arguments):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(scratch),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        sys.exit(f"`{arguments[0]}` failed:\n{done.stderr}")
    return done.stdout


def borrow_models(home):
    """Copies the user's models and keys, and none of their wikis."""
    own = Home()
    home.mkdir(mode=0o700)
    if own.config_path.exists():
        settings = yaml.safe_load(own.config_path.read_text("utf-8")) or {}
        kept = {key: settings[key] for key in ("models", "openrouter") if key in settings}
        (home / "config.yaml").write_text(yaml.safe_dump(kept), "utf-8")
    if (own.folder / "credentials").exists():
        shutil.copy(own.folder / "credentials", home)


def proposals(text, engine):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if engine == "llm":
            borrow_models(scratch / "home")
        (scratch / "game.txt").write_text(text, "utf-8")
        cli(scratch, "wiki", "use", scratch / "wiki")
        source = cli(scratch, "ingest", scratch / "game.txt").strip()
        for stage in ("read", "plan"):
            cli(scratch, stage, source, "--yes", "--engine", engine)
        cli(scratch, "extract", source)
        return json.loads(cli(scratch, "proposals", "list", "--json"))


def degraded(text):
    said = (line.partition(": ")[2].lower() for line in text.splitlines())
    return "\n".join(" ".join(re.sub(r"[^\w\s']", " ", line).split()) for line in said)


def named(found):
    aliases = {proposal["entity"]: proposal.get("aliases", []) for proposal in found}
    for proposal in found:
        for other in proposal.get("about", []):
            aliases.setdefault(other["name"] if isinstance(other, dict) else other, [])
    return [score.Entity(*entity) for entity in aliases.items()]


def measure(game, change, engine):
    text = game.read_text("utf-8")
    listed = json.loads(game.with_suffix(".gold.json").read_text("utf-8"))["entities"]
    gold = [score.Entity(entity["name"], entity["aliases"]) for entity in listed]
    found = proposals(change(text), engine)
    counts = score.count(named(found), gold, score.common_words(text))
    flagged = sum(bool(proposal.get("flags")) for proposal in found)
    print(f"{row(game.stem, [counts])}{len(found):>11}{flagged:>9}", flush=True)
    return counts


def row(label, counts):
    return f"{label:<12}" + "".join(f"{x:>10.3f}" for x in score.precision_recall_f1(counts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=["offline", "llm"], default="offline")
    parser.add_argument("games", nargs="*", metavar="GAME", help="a file's name without .txt")
    options = parser.parse_args()
    for title, change in (("Transcribed", str), ("Degraded", degraded)):
        print(f"{title:<12} Precision    Recall        F1  Proposals  Flagged")
        counts = [measure(game, change, options.engine) for game in games(options.games)]
        print(row("All", counts), end="\n\n")


if __name__ == "__main__":
    main()
