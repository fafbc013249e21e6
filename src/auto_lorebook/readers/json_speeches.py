"""Finds what is said in JSON of any layout, by the keys that programs usually give it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from auto_lorebook.lore.transcript import parse_clock
from auto_lorebook.readers.fields import is_secret_field
from auto_lorebook.readers.json_text import JsonNode, clean, nodes
from auto_lorebook.readers.lines import collapse

# Keys are compared in lower case and without `_` or `-`. The likeliest of each kind comes first.
_TEXT = (
    "punctuatedword text content message msg utterance utterances transcript transcription "
    "sentence dialogue dialog speech said line body display displaytext word value words "
    "texte texto testo tekst nachricht mensaje mensagem"
).split()
_SPEAKER = (
    "speakername speaker speakerlabel speakerid speakertag spk who sendername sender participant "
    "sprecher locuteur hablante"
).split()
# Records of people and books have these too.
_OWNER = (
    "alias charactername character nickname nick displayname userprofile authorname author "
    "username from name names player user actor role auteur autor"
).split()
_NAME = "alias nickname displayname globalname realname name username label role id".split()
_START = (
    "start starttime startms starttimems startmillis startseconds startsec startoffset "
    "starttimestamp begin begintime offsetms offsetmilliseconds offset timestamp timestampms "
    "ts time"
).split()
_END = (
    "end endtime endms endtimems endmillis endseconds endsec endoffset endtimestamp endts stop"
).split()
_DATE = frozenset("timestamp timestampms ts time date datetime sentat senddate".split())
_OF_A_RECORD = frozenset("title description key keys keywords pages".split())
_GUESSES = ("alternatives", "nbest")
_PRIVATE = re.compile(
    r"(?:is)?(?:whisper(?:s|ed|to|ids)?|blind|private(?:message)?s?|hidden|secret|direct"
    r"|directmessages?|dms|gmonly|spoiler)|isdm"
)
_KINDS = ("type", "kind", "style", "mode", "visibility", "scope", "channel", "messagetype")
_LISTENERS = ("to", "recipient", "recipients", "receiver", "visibleto", "audience")
_OPEN = frozenset(("", "0", "false", "no", "none", "all", "everyone", "everybody", "public"))
_TIME = re.compile(r"[0-9]{1,9}(?::[0-9]{1,2}){0,2}(?:[.,][0-9]{1,20})?(s?)")
_PERIOD = re.compile(r"PT(?:(\d{1,3})H)?(?:(\d{1,4})M)?(?:(\d{1,6}(?:\.\d{1,9})?)S)?")
_CALENDAR = 1e9  # a number this large counts from 1970, not from the start of a recording


class Time(NamedTuple):
    amount: float
    per_second: int | None  # None where the file does not name its unit


@dataclass(slots=True)
class Speech:
    text: str = ""
    speaker: str | None = None
    start: Time | None = None
    end: Time | None = None
    line: int = 0
    last_line: int = 0
    secret: bool = False
    surely_spoken: bool = False  # its keys are not those of a mere record
    is_record: bool = False
    path: tuple[str, ...] = ()  # the keys that lead to its list


@dataclass
class Findings:
    speeches: list[Speech] = field(default_factory=list)
    other_prose: int = 0  # characters of sentences that stand in no speech


def find_speeches(values: list[Any]) -> Findings:
    found = Findings()
    _visit(values if len(values) > 1 else next(iter(values), None), Speech(), found, listed=False)
    return found


def _visit(value: object, above: Speech, found: Findings, *, listed: bool) -> None:
    if isinstance(value, str):
        found.other_prose += len(value) if " " in value and not above.text else 0
    elif isinstance(value, list):
        for item in value:
            _visit(item, above, found, listed=True)
    elif isinstance(value, JsonNode):
        fields = _fields(value)
        own = _speech(value, fields, above, listed=listed)
        # A chat may repeat a message inside it in styled runs. A reply there has its own author.
        is_run = above.text and not own.start and fields.keys().isdisjoint(_SPEAKER + _OWNER)
        if listed and own.text.strip() and not is_run:
            found.speeches.append(own)
        for key, inner in fields.items():
            if isinstance(inner, list | JsonNode):
                # An object keyed by ids is a list in all but name.
                is_id = any(map(str.isdigit, key))
                path = own.path if is_id else (*own.path, key)
                secret = own.secret or _is_private_key(key)
                below = Speech(own.text or above.text, own.speaker, secret=secret, path=path)
                below.surely_spoken = own.surely_spoken
                _visit(inner, below, found, listed=is_id)
            elif not own.text or not (own.surely_spoken or key in _TEXT or key in _OWNER):
                _visit(inner, above, found, listed=False)


@lru_cache(maxsize=1024)
def _plain(key: str) -> str:
    return re.sub(r"[ _-]", "", key.lower())


@lru_cache(maxsize=1024)
def _is_private_key(key: str) -> bool:
    return bool(_PRIVATE.fullmatch(key)) or is_secret_field(key)


def _fields(node: JsonNode) -> dict[str, Any]:
    """Its values by plain key, with those of a transcriber's best guess among them."""
    fields = {_plain(key): value for key, value in node.items()}
    for key in _GUESSES:
        if guesses := nodes(fields.get(key)):
            del fields[key]
            fields = _fields(guesses[0]) | fields
    return fields


def _speech(node: JsonNode, fields: dict[str, Any], above: Speech, *, listed: bool) -> Speech:
    secret = above.secret or _is_private(fields)
    if not listed:
        return Speech(secret=secret, path=above.path)
    named = _first_name(fields, _SPEAKER)
    start, end = _times(fields)
    text = next(filter(None, (_text(fields[key]) for key in _TEXT if key in fields)), "")
    # The name of a scene or a book is not the speaker of the lines inside it.
    owner = _first_name(fields, _OWNER) if text or "words" in fields else None
    is_posted = "name" not in fields and not _DATE.isdisjoint(fields)
    sure = bool(named) or above.surely_spoken or is_posted
    return Speech(
        text,
        named or owner or (above.speaker if "words" in above.path or above.surely_spoken else None),
        start,
        end,
        node.line,
        node.last_line,
        secret or fields.get("role") == "system",
        surely_spoken=sure or fields.get("role") in ("user", "assistant"),
        is_record=not named and not _OF_A_RECORD.isdisjoint(fields),
        path=above.path,
    )


def _text(value: object) -> str:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list) and any(isinstance(part, str) for part in value):
        # Telegram puts a styled run in an object of its own, between plain ones.
        runs = [_run(part) if isinstance(part, JsonNode) else str(part) for part in value]
        return clean(("" if nodes(value) else " ").join(runs))
    return ""


def _run(run: JsonNode) -> str:
    return f"||{run.raw('text')}||" if run.get("type") == "spoiler" else run.raw("text")


def _first_name(fields: dict[str, Any], keys: Iterable[str]) -> str | None:
    return next(filter(None, (_name(fields[key]) for key in keys if key in fields)), None)


def _name(value: object) -> str | None:
    if isinstance(value, JsonNode):
        return _first_name(_fields(value), _NAME)
    if isinstance(value, list):
        return " & ".join(filter(None, map(_name, value))) or None
    if isinstance(value, int) and not isinstance(value, bool):
        return f"speaker {value}"
    name = collapse(clean(value)) if isinstance(value, str) else ""
    return f"speaker {name}" if name.isdecimal() else name[:100] or None


def _is_private(fields: dict[str, Any]) -> bool:
    for key, value in fields.items():
        if key == "to" and _span(fields):
            continue
        if key in _KINDS and isinstance(value, str):
            if _is_private_key(kind := _plain(value)) or kind in ("dm", "gm"):
                return True
        elif key in _LISTENERS or _is_private_key(key):
            # A list of whispers is secret itself, but does not make its neighbours so.
            holds_speeches = key not in _LISTENERS and any(
                not _fields(node).keys().isdisjoint(_TEXT) for node in nodes(value)
            )
            answers = value if isinstance(value, list) else [value]
            if not holds_speeches and any(a and str(a).lower() not in _OPEN for a in answers):
                return True
    return False


def _span(fields: dict[str, Any]) -> tuple[Time, Time] | None:
    """`from` and `to` are times where the speaker has another key, and else they are people."""
    if "from" not in fields or fields.keys().isdisjoint(_SPEAKER):
        return None
    start, end = _time("", fields["from"]), _time("", fields.get("to"))
    return (start, end) if start and end else None


def _times(fields: dict[str, Any]) -> tuple[Time | None, Time | None]:
    if span := _span(fields):
        return span
    pair = fields.get("timestamp")
    if isinstance(pair, list) and len(pair) == 2:
        return _time("", pair[0]), _time("", pair[1])
    start, end = next(_found_times(fields, _START), None), next(_found_times(fields, _END), None)
    length = next(_found_times(fields, ("duration", "durationms", "dur")), None)
    if start and length and not end and start.per_second == length.per_second:
        end = Time(start.amount + length.amount, start.per_second)
    return start, end


def _found_times(fields: dict[str, Any], keys: Iterable[str]) -> Iterator[Time]:
    return filter(None, (_time(key, fields[key]) for key in keys if key in fields))


def _time(key: str, value: object) -> Time | None:
    if isinstance(value, JsonNode):
        value = value.get("relative", value.get("seconds"))
    if isinstance(value, str):
        if period := _PERIOD.fullmatch(value):
            return Time(parse_clock(":".join(period.groups("0"))), 1)
        if not (found := _TIME.fullmatch(value)):
            return None
        if found[1] or ":" in value:
            return Time(parse_clock(value.removesuffix("s")), 1)
        value = parse_clock(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < _CALENDAR:
        return None
    return Time(value, 1000 if key.endswith("ms") or "milli" in key else None)
