"""A YouTube video's captions, through yt-dlp. Those that a person wrote are preferred."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from auto_lorebook.audio.media import is_media
from auto_lorebook.lore.errors import FileError, MissingExtraError
from auto_lorebook.pipeline.inputs.evening import MAX_RECORDING_BYTES, Evening, Link
from auto_lorebook.pipeline.inputs.files import read_file
from auto_lorebook.pipeline.inputs.upload import ReadOptions, Upload

_SITE = re.compile(
    r"(?:https?://)?(?:(?:www|m|music)\.)?(youtube(?:-nocookie)?\.com|youtu\.be)/(.*)", re.I
)
_ID = r"([A-Za-z0-9_-]{11})(?![\w-])"
_IN_PATH = re.compile(rf"(?:watch/?\?(?:[^#]*&)?v=|(?:embed|live|shorts|v)/(?!videoseries)){_ID}")
_ORIGINAL = "-orig"
# What yt-dlp only warns of, though it is why no captions were listed.
_OBSTACLE = re.compile(r"private|sign in|\bbot\b|members|unavailable|removed|age.restrict", re.I)
_TOKEN = re.compile(r"po.?token", re.IGNORECASE)
_NOISE = re.compile(r"\x1b\[[0-9;]*m|(?:ERROR|WARNING):\S* ")
_REMEDY = "Try `pip install -U yt-dlp`, or download the captions yourself and ingest that file."


class _Choice(NamedTuple):
    key: str
    kind: str  # "manual" or "auto"
    translated: bool = False


class _Log:
    """Takes yt-dlp's messages, which it would otherwise print."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    def debug(self, message: str) -> None:
        pass

    def warning(self, message: str) -> None:
        self.problems.append(_NOISE.sub("", message))

    info, error = debug, warning

    def saying(self, pattern: re.Pattern[str]) -> str | None:
        return next(filter(pattern.search, self.problems), None)


def video_id(link: str) -> str | None:
    """None for what is not a YouTube link. One that names no single video is refused."""
    if not (site := _SITE.fullmatch(link.strip())):
        return None
    found = re.match(_ID, site[2]) if site[1].lower() == "youtu.be" else _IN_PATH.match(site[2])
    if not found:
        raise FileError(link, "this names no single video. Give each video's own link.")
    return found[1]


def captions(video: str, how: ReadOptions) -> Upload | Evening:
    """Or the video itself, to be transcribed, if it has none."""
    url, log = f"https://www.youtube.com/watch?v={video}", _Log()
    with TemporaryDirectory() as folder:
        listing = _extract(url, folder, log, _for_captions("en"), download=False)
        if how.transcribe or not (choice := _choose(listing, how.language)):
            if not how.transcribe and (why := _why_none(listing, how.language, log)):
                raise FileError(url, why)
            link = Link(url, partial(_sound, url), f"yt-{video}")
            return Evening(url, listing.get("title") or video, link=link, language=how.language)
        fetched = _extract(url, folder, log, _for_captions(choice.key), download=True)
        track = (fetched.get("requested_subtitles") or {}).get(choice.key) or {}
        data, suffix = _downloaded(url, track, log)
    document = how.read(data, f"yt-{video}.{suffix}")
    document.title = listing.get("title") or document.title
    if choice.translated:
        document.warnings.append(f"{url}: these captions are YouTube's machine translation.")
    if choice.kind == "auto" and log.saying(_TOKEN):
        document.warnings.append(f"{url}: YouTube withheld some captions, perhaps better ones.")
    return Upload(url, data, document, own_id=f"yt-{video}", url=url, caption_type=choice.kind)


def _sound(url: str, folder: Path) -> Path:
    wanted = {
        "format": "bestaudio/worst",
        "outtmpl": "sound.%(ext)s",
        "max_filesize": MAX_RECORDING_BYTES,
    }
    _extract(url, str(folder), _Log(), wanted, download=True)
    if not (found := [path for path in folder.iterdir() if is_media(path.name)]):
        raise FileError(
            url, "its sound was not delivered. Download it yourself, and give that file."
        )
    return found[0]


def _for_captions(key: str) -> dict[str, Any]:
    return {
        "skip_download": True,
        "writesubtitles": True,
        "writeautomaticsub": True,
        # Each is a regular expression.
        "subtitleslangs": [re.escape(key).replace("\\-", "-")],
        "subtitlesformat": "json3/vtt",
        "outtmpl": "captions.%(ext)s",
        "ignore_no_formats_error": True,
    }


def _extract(
    url: str, folder: str, log: _Log, wanted: dict[str, Any], *, download: bool
) -> Mapping[str, Any]:
    try:
        import yt_dlp
    except ImportError:
        raise MissingExtraError("captions from YouTube", "youtube") from None
    options = wanted | {
        "noplaylist": True,
        "paths": {"home": folder},
        "socket_timeout": 30,
        "noprogress": True,
        "logger": log,
    }
    try:
        with yt_dlp.YoutubeDL(options) as downloader:
            return downloader.extract_info(url, download=download) or {}
    except yt_dlp.utils.DownloadError as error:
        cause = _NOISE.sub("", str(error)).rstrip(".")
        if re.search(r"\b429\b", cause):
            problem = "YouTube is limiting requests (HTTP 429). Wait a while, then try again."
            raise FileError(url, problem) from None
        raise FileError(url, f"yt-dlp failed: {cause}. {_REMEDY}") from None


def _keys(listing: Mapping[str, Any], kind: str) -> list[str]:
    return [key for key in listing.get(kind) or () if key != "live_chat"]


def _choose(listing: Mapping[str, Any], asked: str | None) -> _Choice | None:
    manual, automatic = _keys(listing, "subtitles"), _keys(listing, "automatic_captions")
    originals = [key for key in automatic if key.endswith(_ORIGINAL)]
    # A dubbed video has an original for each dub.
    spoken = listing.get("language") or next(iter(_in("en", originals) or originals), "en")
    language = asked or spoken.removesuffix(_ORIGINAL)
    if found := _in(language, manual):
        return _Choice(found[0], "manual")
    if found := _in(language, originals):
        return _Choice(found[0], "auto")
    # Not `en-de`, which is translated from German captions.
    for wanted in (language.lower(), _base(language)):
        if found := [key for key in automatic if key.lower() == wanted]:
            return _Choice(found[0], "auto", bool(originals) or _base(spoken) != _base(language))
    return _Choice(manual[0], "manual") if manual and not asked else None


def _base(language: str) -> str:
    return language.lower().partition("-")[0]


def _in(language: str, keys: Iterable[str]) -> list[str]:
    """The keys for a language in any region, the exact one first."""
    found = [key for key in keys if _base(key) == _base(language)]
    return sorted(found, key=lambda key: key.lower().removesuffix(_ORIGINAL) != language.lower())


def _why_none(listing: Mapping[str, Any], asked: str | None, log: _Log) -> str | None:
    """None if it simply has no captions."""
    if log.saying(_TOKEN):
        return f"YouTube withheld the captions, because yt-dlp has no PO token. {_REMEDY}"
    automatic = _keys(listing, "automatic_captions")
    originals = [key.removesuffix(_ORIGINAL) for key in automatic if key.endswith(_ORIGINAL)]
    if offered := ", ".join([*_keys(listing, "subtitles"), *(originals or automatic[:10])]):
        remedy = f"Give --transcribe, or --language with one of: {offered}."
        return f'it has no captions in "{asked or "en"}". {remedy}'
    if obstacle := log.saying(_OBSTACLE):
        return f"YouTube would not show the video: {obstacle.rstrip('.')}. {_REMEDY}"
    return None


def _downloaded(url: str, track: Mapping[str, Any], log: _Log) -> tuple[bytes, str]:
    path = Path(track.get("filepath") or "")
    if not path.is_file():
        cause = f" ({log.problems[-1]})" if log.problems else ""
        raise FileError(url, f"the captions were listed, but not delivered{cause}. {_REMEDY}")
    if (suffix := track.get("ext") or path.suffix[1:]) not in ("json3", "vtt", "srt"):
        raise FileError(url, f"the captions came as {suffix}, which cannot be read. {_REMEDY}")
    return read_file(path), suffix
