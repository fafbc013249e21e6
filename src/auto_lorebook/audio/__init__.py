"""Turns a recording into timed words. Its libraries are the `audio` extra, and load late."""

from importlib.util import find_spec

from auto_lorebook.lore.errors import MissingExtraError


def need_extra() -> None:
    if not all(map(find_spec, ("av", "faster_whisper", "safetensors"))):
        raise MissingExtraError("recordings", "audio")
