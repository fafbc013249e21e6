"""Finds notes by their words, and picks those to put before a model."""

from collections import Counter
from collections.abc import Sequence
from math import log

from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.notes import Note
from auto_lorebook.engines.llm import fenced
from auto_lorebook.lore.names import words
from auto_lorebook.lore.wording import is_common, stem, stems, tokens

MEMORY_BUDGET = 600


def matching(notes: Sequence[Note], text: str) -> list[Note]:
    """Those that share a word with `text`: by the rarity of the words, and then the newest."""
    wanted = {stem(word) for word in words(text) if not is_common(word)} or set(stems(text))
    shared = [wanted.intersection(stems(note.line)) for note in notes]
    uses = Counter(term for terms in shared for term in terms)
    scores = [sum(log(1 + len(notes) / uses[term]) for term in sorted(terms)) for terms in shared]
    order = sorted(range(len(notes)), key=lambda n: (-scores[n], -n))
    return [notes[n] for n in order if scores[n]]


def recollect(memory: Memory, talk: str, budget: int) -> list[Note]:
    """What is not summarised only repeats its facts, so it is left out."""
    cores, scenarios = ([n for n in memory.notes(k) if n.summarised] for k in ("core", "scenario"))
    facts, preferences = memory.notes("fact"), memory.notes("preference")[::-1]
    relevant = matching([*scenarios, *preferences, *facts], talk)
    wanted = [*cores[-1:], *relevant[:4], *preferences[:6], *scenarios[-1:], *relevant[4:12]]
    chosen: dict[str, Note] = {}
    for note in (*wanted, *facts[:-6:-1]):
        if note.id not in chosen and (size := tokens(note.line) + 2) <= budget:
            chosen[note.id] = note
            budget -= size
    return list(chosen.values())


def memory_text(recalled: Sequence[Note], scene: dict[str, str], pins: Sequence[Note]) -> str:
    """Pins come last, where a model heeds them most."""
    return (
        fenced("memory", [f"- {note.line}" for note in recalled])
        + fenced("scene", [f"{field}: {value}" for field, value in scene.items()])
        + fenced("pinned_notes", [f"- {note.text}" for note in pins])
    )
