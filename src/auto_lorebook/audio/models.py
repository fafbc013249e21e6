"""Finds the Whisper model that `speech.model` names, and fetches it once."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import EntryNotFoundError

from auto_lorebook.audio import converting
from auto_lorebook.lore.errors import LoreError, did_you_mean
from auto_lorebook.lore.names import digest

_READY = "model.bin"
_READY_FILES = (_READY, "config.json", "tokenizer.json")
_SOME_HAVE = ("vocabulary.txt", "vocabulary.json", "preprocessor_config.json")
_SIZES = ("tiny", "base", "small", "medium")
# Those that are ready to run come first, as they are half the size of OpenAI's own.
_PUBLISHED = {
    name: (f"Systran/faster-whisper-{name}", f"openai/whisper-{name}")
    for name in (*_SIZES, *(f"{size}.en" for size in _SIZES), "large-v2", "large-v3")
}
_TURBO = ("mobiuslabsgmbh/faster-whisper-large-v3-turbo", "openai/whisper-large-v3-turbo")
_PUBLISHED |= {"turbo": _TURBO, "large-v3-turbo": _TURBO}
_REMEDY = "Set speech.model to a name such as small, or to a folder that holds a Whisper model."


def model_folder(name: str, cache: Path, agree: Callable[[str, int | None], None]) -> Path:
    """`agree` is told a download's source and bytes beforehand, and raises to refuse it."""
    if (given := Path(name).expanduser()).is_absolute():
        return _from_folder(given, cache)
    short = name.removeprefix("whisper-")
    places = _PUBLISHED.get(short) or ((name,) if re.fullmatch(r"\w[\w.-]*/[\w.-]+", name) else ())
    if not places:
        raise LoreError(
            f'No speech model is called "{name}".{did_you_mean(name, _PUBLISHED)} {_REMEDY}'
        )
    folders = [cache / place.replace("/", "--") for place in places]
    if kept := next((folder for folder in folders if folder.is_dir()), None):
        return kept
    cause = ""
    for place, folder in zip(places, folders, strict=True):
        for weights in (_READY, converting.WEIGHTS):
            try:
                size = get_hf_file_metadata(hf_hub_url(place, weights)).size
            except Exception as error:  # the hub raises its HTTP library's errors as well
                cause = type(error).__name__
                continue
            agree(place, size)
            return _fetched(place, weights, folder)
    raise _not_fetched(name, cause)


def _not_fetched(name: str, cause: str) -> LoreError:
    return LoreError(
        f'The speech model "{name}" could not be fetched from Hugging Face ({cause}). Try again '
        "online, or set speech.model to a folder that holds a Whisper model."
    )


def _fetched(place: str, weights: str, folder: Path) -> Path:
    """A download that is broken off carries on from the files that it has."""
    partial = folder.with_name(f"{folder.name}.part")
    for file in (*_READY_FILES, *_SOME_HAVE) if weights == _READY else converting.FILES:
        try:
            hf_hub_download(place, file, local_dir=partial)
        except Exception as error:
            if not (isinstance(error, EntryNotFoundError) and file in _SOME_HAVE):
                raise _not_fetched(place, type(error).__name__) from None
    if weights == _READY:
        return partial.rename(folder)
    _convert(partial, folder)
    shutil.rmtree(partial)
    return folder


def _from_folder(folder: Path, cache: Path) -> Path:
    is_ready = (folder / _READY).is_file()
    needed = _READY_FILES if is_ready else converting.FILES
    if missing := [file for file in needed if not (folder / file).is_file()]:
        lacks = f"has no {missing[0]}" if folder.is_dir() else "is not a folder"
        raise LoreError(f"speech.model names {folder}, which {lacks}. {_REMEDY}")
    if is_ready:
        return folder
    was = (folder / converting.WEIGHTS).stat()
    made = cache / f"converted-{digest(str(folder), str(was.st_size), str(was.st_mtime_ns))}"
    if not made.is_dir():
        _convert(folder, made)
    return made


def _convert(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        (made := Path(scratch, "model")).mkdir()
        try:
            converting.convert(source, made)
        except OSError:
            raise
        except Exception as error:  # three libraries, of which two raise nothing more exact
            raise LoreError(
                f"{source} holds no usable Whisper model ({error}). {_REMEDY}"
            ) from None
        made.rename(target)
