"""Keeps the chats that pass through the proxy, as the front end last showed them.

A request has no id for its chat, and repeats as much of the history as fits. So its history is
matched against what is kept, and replaces that from where the two meet. Swipes, edits and deletions
all follow from that. What would cost a chat many turns starts another conversation instead.
"""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz import fuzz

from auto_lorebook.chat.agent import USER
from auto_lorebook.chat.distil import Distiller
from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.notes import Note, new_id
from auto_lorebook.chat.requests import ChatRequest, Said, story_text

_PREFIX = "serve-"
MAX_REWIND = 6  # turns that one request may take off the end of a conversation
_SAME_LINE = 80  # how alike, of 100, a first line and its edit are
_QUOTE = 40  # characters: a shorter turn may be repeated by chance


class MemoryWithTurns(Memory):
    """It does not search turns for hidden names, which takes long. So never show them from here."""

    def _shows(self, note: Note) -> bool:
        is_turn = note.kind == "turn"
        return super()._shows(note.model_copy(update={"guessed": True}) if is_turn else note)


class Kept(NamedTuple):
    conversation: str
    turns: int


class _Match(NamedTuple):
    """How a request's history lies against one kept conversation."""

    turns: list[Note]
    shared: int  # turns in both
    trimmed: int  # kept turns from before the history's start
    is_branch: bool
    skipped: int = 0  # turns of the history that are among the trimmed


def keep(
    memory: MemoryWithTurns, request: ChatRequest, reply: str, *, is_whole: bool
) -> Kept | None:
    """None for a call that is no part of a chat. If it was after all, the next one holds it."""
    story = request.story
    if request.purpose not in ("turn", "more") or not story or not story_text(reply):
        return None
    with memory.file.locked():
        chats: dict[str, list[Note]] = defaultdict(list)
        for turn in memory.notes("turn"):
            if turn.conversation and turn.conversation.startswith(_PREFIX):
                chats[turn.conversation].append(turn)
        matches = [match for turns in chats.values() if (match := _match(turns, story))]
        # Of equals, the one that loses least, and then the newest.
        match = max(matches[::-1], key=_fit, default=None)
        if match is None and len(story) == 1 and _quotes(request.text, list(chats.values())):
            return None
        earlier = match.turns[: match.trimmed] if match else []
        old = match.turns[match.trimmed :] if match and not match.is_branch else []
        name = old[0].conversation if old and old[0].conversation else f"{_PREFIX}{new_id()}"
        told = _with_reply(request, reply)[match.skipped if match else 0 :]
        new = [_note(memory, name, said) for said in told]
        new[-1].unfinished = not is_whole
        if old:
            _replace(memory, old, new)
            _sift(memory, earlier)
        else:
            copies = (n.model_copy(update={"id": new_id(), "conversation": name}) for n in earlier)
            memory.add(*copies, *new)
        return Kept(name, len(earlier) + len(new))


def _fit(match: _Match) -> tuple[int, bool, int]:
    return match.shared, not match.is_branch, match.trimmed - len(match.turns)


def _match(turns: list[Note], story: Sequence[Said]) -> _Match | None:
    kept, given = [(t.role, t.text) for t in turns], [(s.role, s.text) for s in story]
    if set(kept).isdisjoint(given):
        is_edit = _is_first_line_edited(turns, story)
        return _Match(turns, 0, 0, False) if is_edit else None
    # Backwards, so that a line that was said twice is matched with its later saying.
    blocks = SequenceMatcher(None, kept[::-1], given[::-1], autojunk=False).get_matching_blocks()
    pairs = sorted(
        (len(kept) - 1 - a - n, len(given) - 1 - b - n)
        for a, b, size in blocks
        for n in range(size)
    )
    if kept[: len(given)] == given and len(given) > 1:
        pairs = max(pairs, [(n, n) for n in range(len(given))], key=len)
    # A front end may hold on to its first message, and trim those that follow it.
    if pairs[0] == (0, 0) and pairs[1:] and pairs[1][1] == 1 < pairs[1][0]:
        rest = _match(turns, story[1:])
        return rest and rest._replace(skipped=1)
    (first, first_given), last = pairs[0], pairs[-1][0]
    trimmed, lost = max(first - first_given, 0), turns[last + 1 :]
    # Many chats share a greeting, and even a first line. None shares the model's answer to it.
    opening = next((n for n, turn in enumerate(turns) if turn.role == "user"), 0)
    is_answered = any(n > opening and turns[n].role == "assistant" for n, _ in pairs)
    overlap = min(len(kept) - trimmed, len(given))
    if is_answered and (2 * len(pairs) >= overlap or len(pairs) > MAX_REWIND):
        return _Match(turns, len(pairs), trimmed, len(lost) > MAX_REWIND)
    is_swiped = last >= opening and all(turn.role == "assistant" for turn in lost)
    is_swiped &= len(pairs) == last + 1 - trimmed  # and nothing before the reply differs
    if (is_swiped and not (trimmed and len(given) == 1)) or _is_first_line_edited(turns, story):
        return _Match(turns, len(pairs), trimmed, False)
    return None


def _is_first_line_edited(turns: Sequence[Note], story: Sequence[Said]) -> bool:
    kept, given = ([t.text for t in side if t.role == "user"] for side in (turns, story))
    return len(kept) == len(given) == 1 and fuzz.ratio(kept[0], given[0]) >= _SAME_LINE


def _quotes(text: str, chats: Sequence[Sequence[Note]]) -> bool:
    """A call for a title, a summary or a translation has the chat pasted into one message."""
    replies = (t.text for turns in chats for t in turns[-20:] if t.role == "assistant")
    return any(len(reply) >= _QUOTE and reply[: 4 * _QUOTE] in text for reply in replies)


def _with_reply(request: ChatRequest, reply: str) -> list[Said]:
    *before, last = request.story
    if request.purpose == "more":
        gap = "" if reply[0] in ".,;:!?" else " "
        return [*before, last._replace(text=f"{last.text}{gap}{story_text(reply)}")]
    names = [said.name for said in request.story if said.role == "assistant"]
    name = request.next_speaker or (names[-1] if names else None)
    text = story_text(reply).removeprefix(f"{name}: " if name else "")
    return [*request.story, Said("assistant", text, name)]


def _note(memory: Memory, conversation: str, said: Said) -> Note:
    speaker = said.name or (USER if said.role == "user" else memory.agent.name)
    return memory.new("turn", said.text, conversation=conversation, role=said.role, speaker=speaker)


def _replace(memory: Memory, old: Sequence[Note], new: Sequence[Note]) -> None:
    """It adds before it erases, so that a crash can repeat turns but not lose them."""
    same = 0
    while same < min(len(old), len(new)) and _is_same(memory, old[same], new[same]):
        same += 1
    memory.add(*new[same:])
    if old[same:]:
        memory.forget([turn.id for turn in old[same:]])


def _is_same(memory: Memory, old: Note, new: Note) -> bool:
    """Who gave a reply may be only a guess, until the next request names them."""
    speakers = {old.speaker, new.speaker} - {USER, memory.agent.name}
    return (old.role, old.text) == (new.role, new.text) and len(speakers) < 2


def _sift(memory: Memory, forgotten: Sequence[Note]) -> None:
    """Notes, by rule, what is worth keeping of the turns that no longer fit in the prompt."""
    waiting = {turn.id for turn in memory.waiting(["turn"], "sifted")}
    due = [t for t in forgotten if t.id in waiting and not memory.canon.gives_away(t.line)]
    if due:
        Distiller(memory, None).keep(due, None)
