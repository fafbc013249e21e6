"""The lore to put before a model for one turn of a conversation, within a budget."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from auto_lorebook.lore.errors import LoreError, StoppedError
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.lore.wording import counted, tokens
from auto_lorebook.recall.choosing import Choice, Chooser
from auto_lorebook.recall.packing import ContextEntry, Packer
from auto_lorebook.recall.topic import Search, lore_for
from auto_lorebook.story.timeline import story_date
from auto_lorebook.wiki.view.canon import Canon

if TYPE_CHECKING:
    from auto_lorebook.providers.model import Model
    from auto_lorebook.recall.semantic import Semantic

DEFAULT_BUDGET = 2000
DEFAULT_DEPTH = 6


@dataclass(frozen=True)
class ContextOptions:
    budget: int = DEFAULT_BUDGET
    depth: int = DEFAULT_DEPTH
    recursive: bool = False
    director: "Model | None" = None
    semantic: "Callable[[Canon], Semantic | None]" = lambda canon: None
    search: Search = lore_for  # whoever keeps a view open may remember what it finds


@dataclass(frozen=True)
class Context:
    # The same bytes whatever is said, so that a prompt cache can hold them.
    pinned: list[ContextEntry]
    selected: list[ContextEntry]
    dropped: list[ContextEntry]
    warnings: list[str]
    date: str | None = None  # in the story: that of its latest event

    @property
    def pinned_text(self) -> str:
        return "\n".join(entry.text for entry in self.pinned)

    @property
    def selected_text(self) -> str:
        return "\n".join(filter(None, [_dated(self.date), *(e.text for e in self.selected)]))

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.pinned_text, self.selected_text]))

    @property
    def tokens(self) -> int:
        entries = (*self.pinned, *self.selected)
        return _date_tokens(self.date) + sum(entry.tokens for entry in entries)

    def as_json(self) -> dict[str, Any]:
        return {
            "pinned": [entry.as_json() | {"text": entry.text} for entry in self.pinned],
            "selected": [entry.as_json() | {"text": entry.text} for entry in self.selected],
            "dropped": [entry.as_json() for entry in self.dropped],
            "date": self.date,
            "tokens": self.tokens,
            "text": self.text,
            "warnings": self.warnings,
        }


def _dated(date: str | None) -> str:
    return f"The date in the story is {printable(one_line(date))}.\n" if date else ""


def _date_tokens(date: str | None) -> int:
    return tokens(f"{_dated(date)}\n") if date else 0


def gather_context(
    canons: Mapping[str, Canon], messages: Sequence[str], options: ContextOptions
) -> Context:
    """`canons` are by nickname. If vectors or the director fail, the rest still works."""
    recent = list(messages[-options.depth :]) if options.depth else []
    talk = "\n".join(recent)
    warnings: dict[str, None] = {}
    choosers = {nickname: Chooser(canon, warnings) for nickname, canon in canons.items()}
    in_play = {}
    for nickname, chooser in choosers.items():
        chooser.by_pins()
        in_play[nickname] = chooser.by_keywords(messages, options.depth, options.recursive)
    try:
        if options.director:
            from auto_lorebook.recall.director import direct

            direct(options.director, choosers, recent)
    except StoppedError:
        raise
    except LoreError as error:
        warnings[f"The director was not used. {error}"] = None
    for nickname, chooser in choosers.items():
        try:
            semantic = options.semantic(chooser.canon) if talk else None
        except LoreError as error:
            semantic = None
            warnings[f"Vectors were not used. {error}"] = None
        chooser.by_search(recent[-2:], semantic, options.search)
        picked = [e for e, choice in chooser.chosen.items() if "director" in choice.reasons]
        chooser.by_relations([*in_play[nickname], *picked])
    return _packed(choosers, talk, options.budget, warnings)


def _packed(
    choosers: Mapping[str, Chooser], talk: str, budget: int, warnings: dict[str, None]
) -> Context:
    def order(pair: tuple[str, Choice]) -> tuple[Any, ...]:
        entity = pair[1].entity
        position = entity.activation.position
        rank = -entity.activation.priority, position is None, position or 0
        return pair[1].strength, *rank, entity.name.casefold(), entity.id

    every = (
        (nickname, choice)
        for nickname, chooser in choosers.items()
        for choice in (*chooser.chosen.values(), *chooser.pinned_facts.values())
    )
    chosen = sorted(every, key=order)
    packer = Packer(budget)
    pinned = packer.pack([pair for pair in chosen if "pinned" in pair[1].reasons], "")
    if lost := sum(
        entry.left_out or entry in packer.dropped for entry in (*pinned, *packer.dropped)
    ):
        left_out = counted(lost, "fact")
        warnings[f"Pinned entries alone exceed the budget of {budget}: {left_out} left out."] = None
    date = story_date(next(iter(choosers.values())).canon)
    date = date if packer.used + _date_tokens(date) <= budget else None
    packer.used += _date_tokens(date)
    rest = [pair for pair in chosen if "pinned" not in pair[1].reasons]
    passages = [(n, hit) for n, chooser in choosers.items() for hit in chooser.passages]
    selected = packer.pack(rest, talk, passages)
    blocked = [
        ContextEntry(name, entity_id, why, nickname)
        for nickname, chooser in choosers.items()
        for entity_id, (name, why) in chooser.blocked.items()
        if entity_id not in chooser.chosen
    ]
    return Context(pinned, selected, [*packer.dropped, *blocked], list(warnings), date)
