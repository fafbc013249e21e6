"""Recordings to test with."""

from pathlib import Path

import numpy as np
from benchmarks.voiced import RATE, save
from support import cli

from auto_lorebook.audio.media import Media
from auto_lorebook.audio.sound import blocks

FOLDER = Path(__file__).parent.parent / "data" / "recordings"
# Alex speaks at 1 s and at 11.6 s, and Priya at 7.5 s and at 17.1 s.
ALEX, PRIYA = FOLDER / "1-alex.ogg", FOLDER / "2-priya.ogg"


def samples(*paths):
    return sum(np.concatenate(list(blocks(Media(path)))) for path in paths)


def silence(seconds):
    return np.zeros(seconds * RATE, np.float32)


def saved(name, *parts):
    save(name, parts)
    return name


def ingested(*args):
    """The source's id, and its turns."""
    [row] = cli("ingest", *args, "--json").json
    return row["source_id"], cli("sources", "show", row["source_id"], "--json").json["turns"]
