"""Chat logs in and out: an existing log as turns, and a conversation as a file to ingest."""

import json
from collections.abc import Sequence
from typing import Any

from auto_lorebook.chat.memory import Memory
from auto_lorebook.chat.notes import Note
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


def send(memory: Memory, turns: Sequence[Note], title: str | None, *, secret: bool) -> SourceInfo:
    """Stores a conversation as a source, in SillyTavern's format. Nothing of it is canon yet."""
    rows = [
        {"name": turn.speaker or "", "is_user": turn.role == "user", "mes": turn.text}
        | ({"extra": {"type": "comment"}} if secret or turn.secret else {})
        for turn in turns
    ]
    data = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows).encode()
    name, agent = f"{turns[0].conversation}.jsonl", memory.agent
    voices = (turn.speaker for turn in turns if turn.role == "assistant" and turn.speaker)
    speakers = [
        Speaker(label=voice, role="GM")
        if voice == agent.name and not agent.character
        else Speaker(label=voice, character=voice)
        for voice in dict.fromkeys([agent.name, *voices])
    ]
    given = SourceInfo(
        title=title or f"Chat with {agent.name}, {turns[0].at[:10]}",
        context=SourceContext(speakers=speakers),
    )
    document = read_document(data, name, format="sillytavern", encoding="utf-8")
    return ingest(memory.canon.wiki, Upload(name, data, document), given)
