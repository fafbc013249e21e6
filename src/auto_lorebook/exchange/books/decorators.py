"""The `@@` lines that open an entry's text in V3 cards and RisuAI, as settings and back."""

import re
from collections.abc import Sequence

from auto_lorebook.exchange.books.book import Settings
from auto_lorebook.exchange.books.slots import keys
from auto_lorebook.lore.entity import Activation

OFF = "@@dont_activate"

_LINES = re.compile(r"\A(?:@@@?[a-z_]+(?: [^\n]*)?(?:\n+|\Z))+")
_SWITCHES = {
    "@@activate": ("pinned", True),
    OFF: ("enabled", False),
    "@@match_full_word": ("whole_words", True),
    "@@match_partial_word": ("whole_words", False),
}
_CONDITIONS = {
    "not_any": "@@exclude_keys",
    "not_all": "@@exclude_keys_all",
    "and_any": "@@additional_keys",
    "and_all": "@@additional_keys",
}
# The settings that a line may speak of.
DECORATED = ("pinned", "enabled", "whole_words", "secondary", "logic")


def decorated(settings: Settings, *, by_first_rules: bool) -> Settings:
    """What the opening lines of an entry's content say, and that content without them."""
    if not (found := _LINES.match(settings.get("content", ""))):
        return {}
    lines = found[0].strip().split("\n")
    said: Settings = {"content": settings["content"][found.end() :], "decorators": lines}
    if by_first_rules:
        said |= dict(_SWITCHES[line] for line in lines if line in ("@@activate", OFF))
        first = [line for line in lines if _name(line) in ("@@exclude_keys", "@@additional_keys")]
        return said if settings.get("secondary") else said | condition(first[:1])
    said |= dict(_SWITCHES[line] for line in map(str.strip, lines) if line in _SWITCHES)
    if said.get("pinned"):  # `@@activate` outranks its opposite
        said.pop("enabled", None)
    # RisuAI leaves the secondary keys in place, switched off, when it makes lines of them.
    has_its_own = settings.get("secondary") and settings.get("selective")
    return said if has_its_own else said | condition(lines)


def _name(line: str) -> str:
    return line.partition(" ")[0]


def _keys(line: str) -> list[str]:
    return keys(line.partition(" ")[2])


def condition(lines: Sequence[str]) -> Settings:
    """An entity has one condition, so it takes the kind that comes first. Every line must hold."""
    named = [line for line in lines if _name(line) in _CONDITIONS.values() and _keys(line)]
    if not named:
        return {}
    groups = [_keys(line) for line in named if _name(line) == _name(named[0])]
    logic = next(logic for logic, name in _CONDITIONS.items() if name == _name(named[0]))
    if logic == "and_any" and len(groups) > 1 and all(len(group) == 1 for group in groups):
        logic = "and_all"
    said = dict.fromkeys(key for group in groups for key in group)
    return {"secondary": list(said), "selective": True, "logic": logic}


def condition_lines(secondary: Sequence[str], logic: str) -> list[str]:
    groups = secondary if logic == "and_all" else [",".join(secondary)]
    return [f"{_CONDITIONS[logic]} {group}" for group in groups]


def still_true(lines: Sequence[str], now: Activation, imported: Activation | None) -> list[str]:
    """Without the lines that would undo what a person has changed since the import."""
    if imported is None:
        return list(lines)
    gone = {
        line
        for line, (name, value) in _SWITCHES.items()
        if getattr(imported, name) == value != getattr(now, name)
    }
    if imported.secondary and (imported.secondary, imported.logic) != (now.secondary, now.logic):
        alike = [line for line in lines if _name(line) == _CONDITIONS[imported.logic]]
        if {key for line in alike for key in _keys(line)}.issuperset(imported.secondary):
            gone.update(map(str.strip, alike))
    return [line for line in lines if line.strip() not in gone]
