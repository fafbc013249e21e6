"""Attributes, which facts set: those that the program knows, and the words for their values."""

from typing import Any

from auto_lorebook.lore.record import one_line

STATE, LOCATION, HOLDER = "state", "location", "holder"
KIND, PROGRESS = "kind", "progress"  # a thread's
OPEN, DONE = "open", "done"

STATES = ("active", "deceased", "missing", "departed")
THREAD_KINDS = ("quest", "promise", "debt", "mystery")
PROGRESSES = (OPEN, DONE, "failed", "dropped")
# The order in which they stand in an infobox. Any others follow, as they were first set.
KNOWN = (KIND, PROGRESS, STATE, LOCATION, HOLDER)

_SYNONYMS = {
    STATE: {
        "deceased": "dead died killed slain destroyed",
        "missing": "lost vanished",
        "departed": "gone left",
        "active": "alive living",
    },
    PROGRESS: {
        OPEN: "opened active advanced ongoing",
        "done": "closed complete completed finished resolved solved paid kept",
        "failed": "broken",
        "dropped": "abandoned",
    },
}


def attribute_name(typed: object) -> str:
    return one_line(str(typed).replace("_", " ")).lower()


def usual_word(attribute: str, value: str) -> str:
    """Gives "deceased" for a state of "Dead". A value with no usual word is left as it is."""
    for usual, others in _SYNONYMS.get(attribute, {}).items():
        if value.strip().lower() in (usual, *others.split()):
            return usual
    return value


def read_attributes(stored: Any) -> dict[str, str]:
    """From a mapping, or a list of them. An empty value unsets its attribute."""
    found = {}
    for entry in stored if isinstance(stored, list) else [stored]:
        for key, value in entry.items() if isinstance(entry, dict) else ():
            found[attribute_name(key)] = _text(value)
    return found


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "" if value is None or isinstance(value, dict) else one_line(str(value))
