"""Chat logs in and out: an existing log as turns, and a conversation as a file to ingest."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from auto_lorebook.chat.agent import NARRATOR, character_called
from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.notes import Note, memory_files
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import digest, name_key
from auto_lorebook.lore.source import SourceContext, SourceInfo, Speaker
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.pipeline.ingest import Upload, ingest
from auto_lorebook.readers.detect import read_document
from auto_lorebook.readers.json_text import values
from auto_lorebook.readers.source_file import SourceFile
from auto_lorebook.recall.messages import split_messages


def new_turns(memory: Memory, upload: Upload) -> list[Note]:
    """The log's turns that memory lacks, so that a log that has grown can be given again."""
    agent, turns = memory.agent, _with_roles(upload) or upload.document.turns
    own = {"assistant", name_key(agent.name)} | (set() if agent.character else {"gm", "dm"})
    conversation = f"log-{digest(*(turn.text for turn in turns[:3]), length=8)}"
    known, notes, chain = {note.id for note in memory.notes("turn")}, [], ""
    for turn in turns:
        chain = digest(chain, turn.speaker or "", turn.text, length=12)
        if chain in known or (turn.secret and memory.canon.view.audience):
            continue
        is_own = name_key(turn.speaker or "") in own
        who = {"speaker": agent.name if is_own else turn.speaker, "secret": turn.secret}
        role = "assistant" if is_own else "user"
        notes.append(
            memory.new("turn", turn.text, id=chain, conversation=conversation, role=role, **who)
        )
    return notes


def _with_roles(upload: Upload) -> list[Turn]:
    """Messages in OpenAI's shape, without its system prompts and tool calls."""
    if upload.document.format not in ("json", "json-secrets", "speech-json"):
        return []
    rows: list[Any] = values(SourceFile(upload.data, upload.name, upload.document.encoding))
    if len(rows) == 1:
        rows = rows[0].get("messages", rows) if isinstance(rows[0], dict) else rows[0]
    return [
        Turn(text, str(row.get("name") or row["role"].capitalize()))
        for row in (rows if isinstance(rows, list) else ())
        if isinstance(row, dict) and row.get("role") in ("user", "assistant") and row.get("content")
        if (text := " ".join(split_messages(json.dumps([{"content": row["content"]}]))))
    ]


def unsent(memory: Memory, turns: Sequence[Note]) -> list[Note]:
    """The turns that no source holds yet. If there are none, those that were sent last."""
    wiki, ids = memory.canon.wiki, {turn.id for turn in turns}
    notes = (note for _, file in memory_files(wiki.folder) for note in file.read())
    marks = [n for n in notes if n.kind == "sent" and ids & set(n.of) and wiki.sources.has(n.text)]
    sent = {turn_id for mark in marks for turn_id in mark.of}
    wanted = ids - sent or set(next(mark.of for mark in marks if turns[-1].id in mark.of))
    return [turn for turn in turns if turn.id in wanted]


def send(memory: Memory, turns: Sequence[Note], title: str | None, *, secret: bool) -> SourceInfo:
    """Stores a conversation as a source, in SillyTavern's format. Nothing of it is canon yet."""
    rows = [
        {"name": turn.speaker or "", "is_user": turn.role == "user", "mes": turn.text}
        | ({"extra": {"type": "comment"}} if secret or turn.secret else {})
        for turn in turns
    ]
    data = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows).encode()
    name, agent = f"{turns[0].conversation}.jsonl", memory.agent
    given = SourceInfo(
        title=title or f"Chat with {agent.name}, {turns[0].at[:10]}",
        context=SourceContext(speakers=_speakers(memory, turns)),
    )
    document = read_document(data, name, format="sillytavern", encoding="utf-8")
    info, ids = (
        ingest(memory.canon.wiki, Upload(name, data, document), given),
        [t.id for t in turns],
    )
    if not any((mark.text, mark.of) == (info.source_id, ids) for mark in memory.notes("sent")):
        memory.add(memory.new("sent", info.source_id, of=ids))
    return info


def _speakers(memory: Memory, turns: Sequence[Note]) -> list[Speaker]:
    """A chat program's card, such as "Storyteller", narrates if it is alone and no character."""
    agent = memory.agent
    voices = dict.fromkeys(t.speaker for t in turns if t.role == "assistant" and t.speaker)
    narrators = {NARRATOR} if agent.character else {NARRATOR, agent.name}
    is_from_elsewhere = not (agent.character or turns[0].number)  # only `chat` numbers its turns
    if is_from_elsewhere and len(cards := voices.keys() - narrators) == 1:
        with suppress(LoreError):  # several characters have that name
            narrators |= {card for card in cards if not character_called(memory.canon, card)}
    return [
        Speaker(label=voice, role="GM")
        if voice in narrators
        else Speaker(label=voice, character=voice)
        for voice in dict.fromkeys([agent.name, *voices])
    ]
