"""A game that is spoken by Piper's voices, one track for each, with invented names in it."""

import random
import re
from functools import cache
from pathlib import Path

import av
import numpy as np

from auto_lorebook.pipeline.fixtures import load_fixture

RATE = 16_000
VOICES = {
    "alex": "en/en_US/john/medium/en_US-john-medium",
    "priya": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "june": "en/en_GB/cori/high/en_GB-cori-high",
}
SPEAKERS = {"GM": "alex", "PRIYA": "priya", "TOM": "june", "JUNE": "june"}
SAMPLE_NAMES = (
    "Sable Dunstan Wick Edric Thole Linnet Maud Averil Ysolt Brannock Corvin Corbin Rusk Hob "
    "Garrity Anselm Pike Orrin Harrow Candlemere Stillglass Tallow Wickwardens Drowsing Longwick"
).split()
ENTITIES = (
    "Sable, Dunstan, Wick, Edric Thole, Linnet Thole, Maud Averil, Ysolt Brannock, Corvin Rusk, "
    "Hob Garrity, Anselm Pike, Saint Orrin, Harrow Pass, Candlemere, The Stillglass, Tallow Hall, "
    "The Wickwardens, The Drowsing Bell, Longwick"
).split(", ")
PLAIN_PARTS = {"the", "saint", "pass", "hall", "bell"}


def invented(seed, count):
    chance, names = random.Random(seed), {}
    first = "Vael Bran Kes Mor Thal Zan Quil Dra Fen Gor Ily Hal Ner Os Pell Ryn Syl Tor Ul"
    first += " Yor Cael Jor"
    middle = ["", "", "", "a", "i", "o", "en", "ar"]
    last = "thorn noch drax wyn mir dell gast voss rith mund zek quist bek dra lith vane goth ric"
    while len(names) < count:
        names[
            chance.choice(first.split()) + chance.choice(middle) + chance.choice(last.split())
        ] = 1
    return list(names)


def script(seed, plain, swapped):
    """Turns of the demo's game as (speaker, text), in some of which its names are invented anew."""
    names = invented(seed, 140)
    swaps = dict(zip(SAMPLE_NAMES, names, strict=False))
    turns, lines = load_fixture("demo")[1].document.turns, []
    for number in (*plain, *swapped):
        text = turns[number].text.replace("Corbin", "Corvin")
        if number in swapped:
            text = re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), text)
        lines.append((SPEAKERS[turns[number].speaker], text))
    anew = [re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), name) for name in ENTITIES]
    return lines, [*ENTITIES, *anew, *names[len(swaps) :]]


@cache
def _voice(speaker):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    hf_hub_download("rhasspy/piper-voices", f"{VOICES[speaker]}.onnx.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{VOICES[speaker]}.onnx"))


def spoken(speaker, text):
    chunks = list(_voice(speaker).synthesize(text))
    pause = np.zeros(chunks[0].sample_rate // 4, np.float32)
    sound = np.concatenate([part for chunk in chunks for part in (chunk.audio_float_array, pause)])
    frame = av.AudioFrame.from_ndarray(sound[None] * 0.7, "flt", "mono")
    frame.rate = chunks[0].sample_rate
    return av.AudioResampler("flt", "mono", RATE).resample(frame)[0].to_ndarray()[0]


def tracks(lines, pause=0.4):
    """Each speaker's samples, and when each line starts."""
    starts, sounds, at = [], [], RATE
    for speaker, text in lines:
        starts.append(at)
        sounds.append(spoken(speaker, text))
        at += len(sounds[-1]) + int(pause * RATE)
    found = {speaker: np.zeros(at, np.float32) for speaker, _ in lines}
    for (speaker, _), start, sound in zip(lines, starts, sounds, strict=True):
        found[speaker][start : start + len(sound)] = sound
    return found, [start / RATE for start in starts]


def save(path, parts, codec=None):
    """`parts` are arrays of samples, one after another."""
    codec = codec or {".m4a": "aac", ".wav": "pcm_s16le", ".ogg": "libopus"}.get(Path(path).suffix)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec or Path(path).suffix[1:], RATE, layout="mono")
        for part in parts:
            for at in range(0, len(part), RATE):
                frame = av.AudioFrame.from_ndarray(part[None, at : at + RATE], "flt", "mono")
                frame.rate = RATE
                container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
