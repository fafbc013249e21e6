"""What one speaker is given to write a reply from. It reads only their own views and memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from auto_lorebook.chat.agent import USER
from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.notes import Note
from auto_lorebook.chat.recollect import MEMORY_BUDGET, memory_text, recollect
from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import tokens
from auto_lorebook.providers.transport import Message
from auto_lorebook.recall.choosing import Choice
from auto_lorebook.recall.context import Context, ContextOptions, gather_context
from auto_lorebook.recall.packing import ContextEntry, Packer
from auto_lorebook.wiki.view.canon import Canon

MAX_HISTORY = 20  # turns; memory stands in for those before
_GO_ON = "(Nobody speaks. Go on.)"


@dataclass(frozen=True)
class Company:
    """Who else is there, by the names that the speaker knows them by."""

    others: Sequence[str] = ()
    user: str | None = None
    description: str = ""

    @property
    def persona(self) -> str:
        return ": ".join(filter(None, [self.user, self.description]))


@dataclass(frozen=True)
class Briefing:
    """All that one reply was written from."""

    own: list[ContextEntry]
    company: Company
    lore: Context
    recalled: list[Note]
    scene: dict[str, str]
    pins: list[Note]
    history: list[Note]

    @property
    def system(self) -> str:
        """What changes least comes first, so that a server can cache it."""
        company = self.company
        return (
            prompt("chat-character" if self.own else "chat-narrator")
            + prompt("chat-rules")
            + (prompt("chat-persona") if company.user else "")
            + (prompt("chat-group") if company.others else "")
            + fenced("core_lore", self.lore.pinned_text.splitlines())
            + fenced("character", [line for entry in self.own for line in entry.lines])
            + fenced("user", company.persona.splitlines())
            + fenced("present", list(company.others))
            + fenced("lore", self.lore.selected_text.splitlines())
            + memory_text(self.recalled, self.scene, self.pins)
        )

    @property
    def messages(self) -> list[Message]:
        """Some servers refuse two messages in a row from one side, or a last one of their own."""
        is_group = bool(self.company.others) or any(turn.heard for turn in self.history)
        messages: list[Message] = []
        for turn in self.history:
            role = "assistant" if turn.is_own else "user"
            is_plain = turn.is_own or (turn.speaker == USER and not is_group)
            text = turn.text if is_plain else turn.line
            if turn.secret and not turn.is_own:
                text = f"(In a whisper) {text}"
            if messages and messages[-1]["role"] == role:
                messages[-1]["content"] += f"\n\n{text}"
            else:
                messages.append({"role": role, "content": text})
        if not messages or messages[0]["role"] == "assistant":
            messages.insert(0, {"role": "user", "content": _GO_ON})
        if messages[-1]["role"] == "assistant":
            messages.append({"role": "user", "content": _GO_ON})
        return messages


def brief_speaker(
    memory: Memory, also: Mapping[str, Canon], company: Company, options: ContextOptions, room: int
) -> Briefing:
    """`also` are the speaker's views of other wikis. `room` is for the whole prompt, in tokens."""
    turns, scene, pins = memory.recent_turns(), memory.scene(), memory.notes("pin")
    talk = [turn.text for turn in turns]
    # The scene, the pins and the company call for lore as if they had just been said.
    present = filter(None, [company.persona, *company.others])
    cue = "\n".join([*scene.values(), *(pin.text for pin in pins), *present, *talk[-1:]])
    budget = min(options.budget, room // 3)
    own = _own_entry(memory, also, cue, budget // 2)
    left = max(budget - sum(entry.tokens for entry in own), 0)
    canons = {"": memory.canon, **also}
    lore = gather_context(canons, [*talk[:-1], cue], replace(options, budget=left))
    pinned, selected, dropped = (
        [e for e in entries if not any((e.id, e.entity) == (o.id, o.entity) for o in own)]
        for entries in (lore.pinned, lore.selected, lore.dropped)
    )
    briefing = Briefing(
        own,
        company,
        replace(lore, pinned=pinned, selected=selected, dropped=dropped),
        recollect(memory, "\n".join(talk[-2:]), min(MEMORY_BUDGET, room // 8)),
        scene,
        pins,
        [],
    )
    return replace(briefing, history=_fitting(turns, room - tokens(briefing.system)))


def _own_entry(
    memory: Memory, also: Mapping[str, Canon], talk: str, budget: int
) -> list[ContextEntry]:
    """A character knows themselves, whether or not anyone says their name."""
    agent = memory.agent
    if agent.character is None:
        return []
    if (entity := memory.canon.entity(agent.character)) is None:
        raise LoreError(f"{agent.name} is no longer in this view of the wiki.")
    choices = [("", Choice(memory.canon, entity, ["speaking"]))]
    for nickname, canon in also.items():
        if (twin := canon.entity(agent.character)) and twin.name == entity.name:
            choices.append((nickname, Choice(canon, twin, ["speaking"])))
    bare = ContextEntry(entity.name, entity.id, "speaking", lines=[entity.name])
    return Packer(budget).pack(choices, talk) or [bare]


def _fitting(turns: list[Note], room: int) -> list[Note]:
    """The latest turns, cut before someone else's. The last is kept whatever it takes."""
    kept = turns[-MAX_HISTORY:]
    while kept[1:] and (
        (kept[0].is_own and len(kept) < len(turns)) or sum(tokens(t.line) for t in kept) > room
    ):
        kept = kept[1:]
    return kept
