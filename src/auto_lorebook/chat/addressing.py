"""Works out to whom a line is spoken."""

import re
from collections import Counter
from collections.abc import Sequence

from auto_lorebook.chat.agent import Agent
from auto_lorebook.engines.offline.text.lexicon import shipped_lists
from auto_lorebook.lore.names import UNSPACED
from auto_lorebook.lore.wording import is_common

_EVERYONE = re.compile(
    r"@all\b|@everyone\b|\b(all|both|each|either|any) of you\b|\byou (all|both|two|three|lot)\b"
    r"|(^|, )every(one|body)\s*([,:!?.]|$)",
    re.IGNORECASE,
)
_GREETING = r"\b(?:and|so|hey|hi|hello|well|you)"
_BEFORE_A_CALL = re.compile(rf"(^|[,.!?;:—\"“*\n，。]|{_GREETING})\s*$", re.IGNORECASE)
_AFTER_A_CALL = re.compile(r"\s*([,:!?.;—，。！？、]|$)")
_AND = re.compile(r"\s*(,|and|&)\s*", re.IGNORECASE)
_TURNING_TO = re.compile(
    r"\b(to|at|towards?|asks?|tells?|greets?|faces?|shows?|hands?|gives?|offers?)\s+$",
    re.IGNORECASE,
)


def called(cast: Sequence[Agent], line: str) -> list[Agent]:
    """Those whom it calls by name, as in "Maren, wait" or "@Maren", in that order."""
    found: list[Agent] = []
    run: list[Agent] = []  # "Maren and Corvin, wait"
    start = 0
    names = _names_in(cast, line)
    for number, (agent, match) in enumerate(names):
        if line[: match.start()].endswith("@"):
            found.append(agent)
        start = start if run else match.start()
        run.append(agent)
        if names[number + 1 :] and _AND.fullmatch(line, match.end(), names[number + 1][1].start()):
            continue
        before = line[max(start - 20, 0) : start]
        if _BEFORE_A_CALL.search(before) and _AFTER_A_CALL.match(line, match.end()):
            found += run
        run = []
    return list(dict.fromkeys(found))


def addressed(cast: Sequence[Agent], line: str) -> list[Agent]:
    """Those who are called; or else everyone, if it says so; or else those whom it turns to."""
    if found := called(cast, line):
        return found
    if _EVERYONE.search(line):
        return list(cast)
    turned_to = (
        agent
        for agent, match in _names_in(cast, line)
        if match.start() == 0 or _TURNING_TO.search(line, max(match.start() - 20, 0), match.start())
    )
    return list(dict.fromkeys(turned_to))


def leading_name(cast: Sequence[Agent], text: str) -> tuple[Agent | None, str]:
    """The one whose name the text starts with, and the rest of it."""
    text = text.removeprefix("@")
    for agent, match in _names_in(cast, text)[:1]:
        if not text[: match.start()].strip('"'):
            return agent, text[match.end() :].removeprefix('"').lstrip(" ,:")
    return None, text


def _names_in(cast: Sequence[Agent], line: str) -> list[tuple[Agent, re.Match[str]]]:
    """Whole names, and any word of a name that only one of the cast has. Not "Maren's".

    A title before a name is part of the match.
    """
    own = {agent: _spellings(agent) for agent in cast}
    owners = Counter(name for names in own.values() for name in names)
    whose = {name: agent for agent, names in own.items() for name in names if owners[name] == 1}
    whose |= {agent.name.lower(): agent for agent in cast}
    choices = "|".join(map(re.escape, sorted(whose, key=len, reverse=True)))
    letter = rf"[^\W{UNSPACED}]"
    titles = "|".join(filter(None, shipped_lists()["titles"]))
    pattern = rf"(?<!{letter})(?:(?:{titles})\.? )?({choices})(?!{letter}|['’]s\b)"
    matches = re.finditer(pattern, line, re.IGNORECASE)
    return [(whose[m[1].lower()], m) for m in matches if m[1].lower() in whose]


def _spellings(agent: Agent) -> set[str]:
    parts = (word.strip(',."') for word in agent.name.lower().split())
    words = {word for word in parts if len(word) > 1 and not is_common(word)}
    return words | {name.lower() for name in (agent.name, *agent.aliases)}
