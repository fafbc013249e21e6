"""How well and how cheaply a recording is transcribed: speech.py [FOLDER] [--seed N] [--memory].

It needs the `audio` extra and `pip install piper-tts`. FOLDER keeps the audio for another run.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from voiced import PLAIN_PARTS, RATE, save, script, tracks

from auto_lorebook.audio.media import Media
from auto_lorebook.audio.models import model_folder
from auto_lorebook.audio.sound import blocks
from auto_lorebook.lore.names import slugify
from auto_lorebook.wiki.wiki import Wiki

# Never said, and each is very like an ordinary word that is.
DECOYS = "Kandel Winta Honnie Gloave Rybbon Karsway Tempel Yello Leddger Munk Chappel Marchant"
BARE = """
import json, sys
from faster_whisper import WhisperModel
model = WhisperModel(sys.argv[1], "cpu", compute_type="int8")
segments, _ = model.transcribe(sys.argv[2], vad_filter=True)
json.dump("".join(segment.text for segment in segments), open(sys.argv[3], "w"))
"""


def measured(*command, **more):
    """Processor seconds and peak megabytes. One thread, as several spend time waiting."""
    env = os.environ | {"OMP_NUM_THREADS": "1"} | more
    process = subprocess.Popen(
        [sys.executable, *map(str, command)], env=env, stdin=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def ingested(recording, names, model):
    with tempfile.TemporaryDirectory() as scratch:
        home, root = {"AUTO_LOREBOOK_HOME": f"{scratch}/home"}, Path(scratch, "wiki")
        measured("-m", "auto_lorebook", "wiki", "use", root, **home)
        measured("-m", "auto_lorebook", "config", "set", "speech.model", model, **home)
        (root / "characters").mkdir(exist_ok=True)
        for name in names:
            (root / "characters" / f"{slugify(name)}.yaml").write_text(f"entity: {name}\n")
        cost = measured("-m", "auto_lorebook", "ingest", recording, **home)
        with Wiki(root) as wiki:
            turns = wiki.sources.turns(wiki.sources.all()[0][0])
    return [(turn.speaker, turn.text) for turn in turns], *cost


def words(lines, *, by_speaker):
    split = ((who, re.findall(r"[^\W_]+", text)) for who, text in lines)
    return [(who if by_speaker else None, word.lower()) for who, said in split for word in said]


def report(title, said, heard, names, *, by_speaker=False):
    known = {part for name in names for part in name.lower().split()} - PLAIN_PARTS
    said, heard = (words(lines, by_speaker=by_speaker) for lines in (said, heard))
    runs = SequenceMatcher(None, said, heard, autojunk=False).get_matching_blocks()
    right = [word for at, _, size in runs for _, word in said[at : at + size]]
    matched = {at + step for _, at, size in runs for step in range(size)}
    wrong = [word for at, (_, word) in enumerate(heard) if word in known and at not in matched]
    spelt, mentions = sum(w in known for w in right), sum(w in known for _, w in said)
    print(
        f"{title:<16} words {len(right) / len(said):.1%} of {len(said)}; names {spelt} of "
        f"{mentions} ({spelt / mentions:.0%}); wrongly put in {len(wrong) * 500 / len(said):.2f} "
        f"per 500 words {wrong}"
    )


def spread(sound, minutes):
    """The same talk, a minute of it at a time, with a faint hiss between."""
    hiss = np.random.default_rng(1).normal(0, 0.002, 60 * RATE).astype(np.float32)
    talk = np.array_split(sound, len(sound) // len(hiss))
    every = minutes // len(talk)
    for minute in range(minutes):
        yield talk[minute // every] if minute % every == 0 and minute // every < len(talk) else hiss


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(tempfile.mkdtemp()))
    parser.add_argument("--seed", type=int, default=37)
    parser.add_argument("--memory", action="store_true", help="Measure memory instead.")
    options = parser.parse_args()
    folder, craig = options.folder, options.folder / "craig"
    lines, names = script(options.seed, range(110, 150), [*range(8, 30), *range(45, 100)])
    names += DECOYS.split()
    if not (mixed := folder / "mixed.m4a").exists():
        craig.mkdir(parents=True, exist_ok=True)
        voices, _ = tracks(lines)
        for number, (speaker, sound) in enumerate(voices.items(), 1):
            save(craig / f"{number}-{speaker}.flac", [sound])
        save(mixed, [sum(voices.values())])
    model = model_folder("base", user_cache_path("auto-lorebook") / "speech", print)
    if options.memory:
        sound, peaks = np.concatenate(list(blocks(Media(mixed)))), []
        for minutes in (10, 240):
            save(long := folder / f"{minutes}.flac", spread(sound, minutes))
            peaks.append(ingested(long, names, model)[2])
        print(
            f"Peak memory: {peaks[0]:.0f} MB and {peaks[1]:.0f} MB, {peaks[1] / peaks[0]:.2f} times"
        )
        return
    heard, seconds, _ = ingested(mixed, names, model)
    report("Mixed", lines, heard, names)
    bare, _ = measured("-c", BARE, model, mixed, folder / "bare.json")
    report("Bare Whisper", lines, [(None, json.loads((folder / "bare.json").read_text()))], names)
    print(f"Processor time: {seconds:.0f} s, {seconds / bare:.2f} times bare faster-whisper's")
    report("Three tracks", lines, ingested(craig, names, model)[0], names, by_speaker=True)


if __name__ == "__main__":
    main()
