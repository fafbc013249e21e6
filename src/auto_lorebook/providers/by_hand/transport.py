"""Writes each prompt to a folder, and takes its reply from the file that is put beside it."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

from auto_lorebook.providers.by_hand.folder import END, PromptFolder
from auto_lorebook.providers.by_hand.pasted import Pasted, read_pasted
from auto_lorebook.providers.faults import UnansweredError
from auto_lorebook.providers.prompt_text import prompt_text
from auto_lorebook.providers.transport import Call, Shape, Transport

_WRAPPING_TOKENS = 700  # the schema, and the words around the prompt

_OPENING = "Follow the instructions in this message. It needs nothing from any earlier one.\n\n"
_FORM = (
    'Put the JSON in one code block, and open it with "prompt":"{name}". '
    "To keep it short, leave out the fields that are null or false.\n"
)
_REFUSED = "An earlier reply could not be used, because {fault}.\n"
_REST = (
    "An earlier reply was cut off, and this much of it was kept:\n\n{kept}\n\n"
    "Give only what that lacks, in the same shape, with empty lists where it lacks nothing.\n"
)


@dataclass(frozen=True)
class Due:
    """A prompt that has no usable reply yet."""

    name: str
    text: str
    fault: str = ""  # of the reply that is there
    kept: int | None = None  # how many items a cut-off reply gave, if this asks for the rest


class ByHand(Transport):
    is_by_hand = True

    def __init__(self, folder: Path, size: int, carry: "Callable[[ByHand], None]") -> None:
        """`carry` gets at least one of `due` a reply, or raises."""
        super().__init__("by hand", "a chat", size, 1)
        self.folder, self._carry = PromptFolder(folder), carry
        self.due: list[Due] = []
        self.outdated: list[Path] = []  # replies to prompts that those have replaced
        self._asked: set[str] = set()

    @property
    def prompt_budget(self) -> int:
        return self.context_window - _WRAPPING_TOKENS

    def holds_reply(self, name: str) -> bool:
        return bool(self.folder.reply(name))

    def send(self, call: Call) -> str:
        asked = replace(call, messages=call.messages[:1]) if call.fault else call
        if call.shape is None:
            return self._reply(call.name) or self._want(asked, call.name)
        name, said, found = call.name, "", None
        for number in count(2):
            kept = found.data if found else None
            if not (reply := self._reply(name)):
                self._want(asked, name, kept=kept)
            if found and re.fullmatch(r"\{\s*\}", reply):
                break  # the person does without the rest
            said += f"{reply}\n"
            more = read_pasted(said, ["prompt", *call.shape.schema["properties"]])
            if fault := _fault(call.name, more, found):
                self._want(asked, name, fault, kept)
            assert more
            if (found := more).is_whole:
                break
            name = f"{call.name}-part{number}"
        assert found
        if call.fault:
            self._want(asked, call.name, call.fault)
        return json.dumps((_empty_lists(call.shape) if name != call.name else {}) | found.data)

    def wait(self) -> None:
        self.outdated = self.folder.hand_out({due.name: due.text for due in self.due}, self._asked)
        try:
            self._carry(self)
        finally:
            self.due = []

    def _reply(self, name: str) -> str:
        self._asked.add(name)
        return self.folder.reply(name)

    def _want(
        self, call: Call, name: str, fault: str = "", kept: dict[str, Any] | None = None
    ) -> NoReturn:
        shape = call.shape and replace(call.shape, schema=_named(call.shape.schema))
        parts = [_OPENING + prompt_text(replace(call, shape=shape))]
        if kept is not None:
            compact = json.dumps(kept, ensure_ascii=False, separators=(",", ":"))
            parts.append(_REST.format(kept=compact))
        if fault:
            parts.append(_REFUSED.format(fault=fault))
        if shape:
            parts.append(_FORM.format(name=call.name))
        items = None if kept is None else sum(len(v) for v in kept.values() if isinstance(v, list))
        if all(due.name != name for due in self.due):
            text = "\n".join([*parts, f"{END}\n"])
            self.due.append(Due(name, text, fault, items))
        raise UnansweredError


def _fault(name: str, found: Pasted | None, before: Pasted | None) -> str:
    if found is None:
        return "it holds no JSON of the shape that this prompt asks for"
    if found == before:
        return "it adds nothing to the part before it"
    other = found.data.get("prompt")
    if isinstance(other, str) and re.search(r"-[0-9a-f]{6}$", other) and other != name:
        return f"it answers another prompt, {other[:120]}"
    return ""


def _named(schema: dict[str, Any]) -> dict[str, Any]:
    properties = {"prompt": {"type": "string"}} | schema["properties"]
    return schema | {"properties": properties}


def _empty_lists(shape: Shape) -> dict[str, Sequence[object]]:
    return {k: [] for k, part in shape.schema["properties"].items() if part.get("type") == "array"}
