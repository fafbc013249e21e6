"""How an entity and its facts are marked in the plain text that a model reads."""

import re
from collections.abc import Sequence

from auto_lorebook.lore.entity import Entity

SECRET = "(Secret) "
DOUBTS = {"hearsay": "(Hearsay) ", "speculation": "(Speculation) "}  # by status

_LABELS = re.compile(f"^(?:{'|'.join(map(re.escape, [SECRET, *DOUBTS.values()]))})+")


def unlabelled(line: str) -> str:
    return _LABELS.sub("", line).strip()


def heading(entity: Entity, date: str | None, aliases: Sequence[str]) -> str:
    """Such as "Maren Vale (character; deceased; also called the Lamp Widow)"."""
    notes = [entity.kind]
    if entity.state != "active":
        notes.append(entity.state)
    if date:
        notes.append(date)
    if aliases:
        notes.append(f"also called {', '.join(aliases)}")
    return f"{entity.name} ({'; '.join(notes)})"
