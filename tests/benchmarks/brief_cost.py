"""What `brief` costs at 10,000 entities, after 3, 30 and 100 games: brief_cost.py [NEW FOLDER].

Each game has a recap, 60 facts about people of its own, 3 for each of six party members, 5 for the
party, 4 threads, most of which close, and a secret. A figure is the least processor time of several
runs.
"""

import compileall
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml
from make_wiki import make_wiki
from speed import report

import auto_lorebook

PROGRAM = (sys.executable, "-m", "auto_lorebook")
MEMBERS = [f"characters/hero-{letter}" for letter in "abcdef"]
PARTY = "factions/the-company"


def campaign(games):
    """Each entity's data, by id."""
    found = {}

    def fact(entity_id, game, line, **more):
        name = entity_id.partition("/")[2].replace("-", " ").title()
        text = f"{name} did deed {line} of game {game}, by the old north gate."
        cited = {
            "source_id": f"game-{game}",
            "locator": f"line {line}",
            "raw_transcript_span": text,
        }
        entity = found.setdefault(entity_id, {"entity": name, "facts": []})
        entity["facts"].append({"id": f"f-{name}-{game}-{line}", "text": text, **cited, **more})

    for member in MEMBERS:
        fact(member, 1, 99, relation={"to": PARTY, "type": "member"})
    for game in range(1, games + 1):
        town = f"locations/town{game}"
        fact(town, game, 1)
        for line in range(5):
            fact(PARTY, game, line, sets={} if line else {"location": town})
        for line in range(18):
            fact(MEMBERS[line % 6], game, line)
        for line in range(60):
            sets = {"location": town} if line < 10 else {"state": "deceased"} if line == 59 else {}
            fact(f"characters/stranger{game}x{line % 20}", game, line, sets=sets)
        fact(f"characters/stranger{game}x0", game, 70, secret=True)
        for number in range(4):
            fact(f"threads/errand{game}x{number}", game, number, sets={"kind": "quest"})
            if game > 1 and (number or game % 4):
                fact(f"threads/errand{game - 1}x{number}", game, 9, sets={"progress": "done"})
        fact(f"events/session{game}", game, 1, section="account")
        found[f"events/session{game}"]["recap_of"] = f"game-{game}"
    return found


def play(root, games):
    for game in range(1, games + 1):
        (folder := root / f"sources/game-{game}").mkdir(parents=True, exist_ok=True)
        info = {"title": f"Game {game}", "session_date": f"{2000 + game}-01-01"}
        info |= {"fetched_at": "2026-01-15T20:00:00Z", "transcript_filename": "transcript.txt"}
        (folder / "info.yaml").write_text(yaml.safe_dump(info), "utf-8")
    (root / "threads").mkdir(exist_ok=True)
    for entity_id, data in campaign(games).items():
        (root / f"{entity_id}.yaml").write_text(yaml.safe_dump(data), "utf-8")
    (root / ".wiki-context.yaml").write_text(f"party: {PARTY}\n", "utf-8")
    time.sleep(2.1)  # until then, the index takes a new file for one that may still change


def processor_time(*command):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def against_typer(*args):
    unit = (sys.executable, "-c", "import typer")
    pairs = [(processor_time(*PROGRAM, *args), processor_time(*unit)) for _ in range(12)]
    return min(own for own, _ in pairs) / min(typer for _, typer in pairs)


def main(folder):
    os.environ["AUTO_LOREBOOK_HOME"] = str(folder / "home")
    make_wiki(root := folder / "wiki", 10_000)
    processor_time(*PROGRAM, "wiki", "use", root)
    for games in (3, 30, 100):
        play(root, games)
        report(f"brief after {games} games / import typer", against_typer("brief"), 4)
        report("  as players", against_typer("brief", "--as", "players"), 4)
        report("  entities show, for comparison", against_typer("entities", "show", "Town1"), 3)


if __name__ == "__main__":
    compileall.compile_dir(Path(auto_lorebook.__file__).parent, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
