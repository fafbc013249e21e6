"""DiscordChatExporter's JSON: a turn for each message, cited by its id."""

from auto_lorebook.lore.transcript import Turn
from auto_lorebook.readers.json_text import JsonNode, root
from auto_lorebook.readers.messages import message_words
from auto_lorebook.readers.source_file import SourceFile

# Joins, pins and calls are notices.
_SPOKEN = ("default", "reply", "0", "19")


def recognises(file: SourceFile) -> bool:
    found = root(file)
    return isinstance(found.get("messages"), list) and ("guild" in found or "channel" in found)


def read(file: SourceFile) -> list[Turn]:
    export = root(file)
    names = (export.child("guild").words("name"), export.child("channel").words("name"))
    file.title = " #".join(filter(None, names)) or None
    messages = export.children("messages")
    is_direct = export.child("channel").words("type") == "DirectTextChat"
    if is_direct:
        file.warn("these are direct messages, so players will see nothing that comes from them.")
    turns = []
    for number, message in zip(_numbers(messages), messages, strict=True):
        text, secret = message_words(message.raw("content").strip() or _embedded(message))
        secret |= is_direct
        if text and str(message.get("type", "default")).lower() in _SPOKEN:
            # Not by id: every character of a proxy bot shares its webhook's.
            author = message.child("author")
            speaker = author.words("nickname") or author.words("name") or None
            line, last, place = message.line, message.last_line, ("message", number)
            turns.append(Turn(text, speaker, line=line, last_line=last, place=place, secret=secret))
    return turns


def _numbers(messages: list[JsonNode]) -> list[int]:
    """The ids, which rise with time, or else the positions."""
    ids = [str(message.get("id")) for message in messages]
    if all(each.isdecimal() and len(each) < 25 for each in ids):
        return list(map(int, ids))
    return list(range(1, len(ids) + 1))


def _embedded(message: JsonNode) -> str:
    """What a bot posted as a card."""
    parts = []
    for embed in message.children("embeds"):
        parts += [embed.raw("title"), embed.raw("description")]
        parts += [f"{row.raw('name')}: {row.raw('value')}" for row in embed.children("fields")]
    return "\n".join(parts)
