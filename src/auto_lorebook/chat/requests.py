"""A front end's request in OpenAI's shape: the story that it holds, and where lore goes in it."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line, printable

Row = dict[str, Any]
# What the reply will be: the story's next turn, more of its last, or no part of it.
Purpose = Literal["turn", "more", "aside", "summary"]

_SYSTEM = ("system", "developer")
_LONGEST_CUE = 60

# A request does not say what it is for. These are the stock wordings of SillyTavern and Agnai.
_NEW_CHAT = re.compile(r"^\W{0,3}(start a new (group )?chat|new conversation started)", re.I | re.M)
_SUMMARY = re.compile(r"\W{0,3}(ignore previous instructions\W+)?summari[sz]e\b", re.I)
_ASIDE = re.compile(
    r"^\W{0,3}(write your next reply from|ignore previous instructions|pause (your|the) roleplay"
    r"|in the next response I want you)",
    re.I | re.M,
)
_MORE = re.compile(r"\bcontinue (your last message|the following message|.{1,60}'s response)", re.I)
_NEXT_SPEAKER = re.compile(r"\[Write the next reply only as (.{1,60}?)\.?\]")
_LABEL = re.compile(r"([^\n:]{1,60}): +(?=\S)")
_NOT_STORY = re.compile(r"<(think|thinking|lore|core_lore|memory|pinned_notes)>.*?(</\1>|\Z)", re.S)


class BadRequestError(LoreError):
    pass


class Said(NamedTuple):
    role: Literal["user", "assistant"]
    text: str
    name: str | None = None


def text_of(content: object) -> str:
    """A message's content is a string, or a list of parts, of which some are text."""
    if isinstance(content, list):
        texts = (part.get("text") if isinstance(part, dict) else part for part in content)
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def story_text(text: str) -> str:
    """Without a model's thoughts, or any block of our lore that it has repeated."""
    text = _NOT_STORY.sub("", text).rpartition("</think>")[2]
    return printable(text.replace("\r", "")).strip()


class ChatRequest:
    def __init__(self, body: object) -> None:
        rows = body.get("messages") if isinstance(body, dict) else None
        if not (isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)):
            raise BadRequestError(
                'The request needs "messages": a list of objects, each with a role and content.'
            )
        assert isinstance(body, dict)
        self.body: Row = body
        self._rows: list[Row] = rows
        self.story, orders = _split(rows)
        self.purpose = self._purpose(orders)
        named = _NEXT_SPEAKER.search("\n".join(orders))
        self.next_speaker = printable(named[1]) if named else None
        is_group = bool(named) or any(found[2] for found in _NEW_CHAT.finditer(self.text))
        self.story = _with_speakers(self.story, is_group=is_group)

    @property
    def text(self) -> str:
        return "\n".join(text_of(row.get("content")) for row in self._rows)

    def _purpose(self, orders: Sequence[str]) -> Purpose:
        system = [text_of(row.get("content")) for row in self._rows if row.get("role") in _SYSTEM]
        is_bare = len(self._rows) <= 2
        if any(map(_SUMMARY.match, system if is_bare else orders)):
            return "summary"
        shape = self.body.get("response_format")
        wants_data = isinstance(shape, dict) and shape.get("type") != "text"
        is_merged = len(self._rows) == 1 and _NEW_CHAT.search(self.text)  # the card is in it too
        if wants_data or is_merged or any(map(_ASIDE.search, orders)):
            return "aside"
        if not self.story or self.story[-1].role == "user":
            return "turn"
        if any(map(_MORE.search, orders)) or not orders:
            return "more"
        return "turn" if any(map(_NEXT_SPEAKER.search, orders)) else "aside"

    def with_lore(self, steady: str, passing: str) -> Row:
        """`steady` opens the prompt, where a cache can hold it. `passing` joins the user's turn.

        No system message is added to one that leads already: some servers allow only one.
        """
        rows = list(self._rows)
        users = [n for n, row in enumerate(rows) if row.get("role") == "user"]
        if not users:
            steady += passing
        elif passing:
            rows[users[-1]] = _opened_with(passing, rows[users[-1]])
        if steady and rows[0].get("role") in _SYSTEM:
            rows[0] = _opened_with(steady, rows[0])
        elif steady:
            rows.insert(0, {"role": "system", "content": steady})
        return self.body | {"messages": rows}


def _opened_with(text: str, row: Row) -> Row:
    if isinstance(content := row.get("content"), list):
        return row | {"content": [{"type": "text", "text": text}, *content]}
    return row | {"content": f"{text}\n{content or ''}"}


def _split(rows: Sequence[Row]) -> tuple[list[Said], list[str]]:
    """The turns of the story, and the front end's instructions that follow them."""
    story: list[Said] = []
    orders: list[str] = []
    for at, row in enumerate(rows, 1 - len(rows)):  # the last is 0
        role, text, name = row.get("role"), text_of(row.get("content")), row.get("name")
        name = printable(one_line(name)) if isinstance(name, str) else ""
        if name.startswith("example_") or not text.strip():
            continue
        if role in _SYSTEM:
            if at and _NEW_CHAT.search(text):  # what came before it were examples
                story.clear()
            orders.append(text)
        elif role == "user" and at and _NEW_CHAT.fullmatch(text.strip().rstrip("]")):
            story.clear()  # it stands in for a first line, where a server insists on one
        elif role == "user" and not at and story and _is_order(text):
            orders.append(text)
        elif role == "assistant" and not at and _is_cue(row, text):
            continue
        elif role in ("user", "assistant") and (text := story_text(text)):
            story.append(Said(role, text, name or None))
            orders.clear()
    return story, orders


def _with_speakers(story: list[Said], *, is_group: bool) -> list[Said]:
    """A front end writes "Name: " before every reply of a group, and on request before every turn.

    Anywhere else, such words are the speaker's own.
    """
    roles = {said.role for said in story}
    labelled = roles - {said.role for said in story if not _LABEL.match(said.text)}
    if len(labelled) < 2:
        labelled &= {"assistant"} if is_group else set()

    def named(said: Said) -> Said:
        label = _LABEL.match(said.text) if said.role in labelled else None
        return Said(said.role, said.text[label.end() :], label[1]) if label else said

    return list(map(named, story))


def _is_order(text: str) -> bool:
    """For a server that takes one system message, a front end gives its orders as the user's."""
    text = text.strip()
    return bool(_ASIDE.match(text) or _NEXT_SPEAKER.match(text)) or (
        text.startswith("[") and bool(_MORE.match(text, 1))
    )


def _is_cue(row: Row, text: str) -> bool:
    """The first words of the reply, such as "Maren:", put in the model's mouth."""
    is_label = len(text) <= _LONGEST_CUE and text.rstrip().endswith(":")
    return is_label or bool(row.get("prefix") or row.get("partial"))
