"""A generated summary, which stands only as long as the facts that it was written from."""

from collections.abc import Sequence

from pydantic import Field

from auto_lorebook.lore.entity import Fact
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import Record


class CitedSentence(Record):
    text: str
    facts: list[str]


class Prose(Record):
    """`.wiki-state/prose/<category>/<slug>.yaml`."""

    model: str = ""
    sentences: list[CitedSentence] = Field(default_factory=list)
    # A mark for each fact that the model was shown, cited or not: any may have coloured the text.
    written_from: str = ""

    def stands(self, name: str, facts: Sequence[Fact]) -> bool:
        return bool(self.sentences) and set(self.written_from.split()) <= marks(name, facts)

    def is_current(self, name: str, facts: Sequence[Fact]) -> bool:
        return set(self.written_from.split()) == marks(name, facts)


def marks(name: str, facts: Sequence[Fact]) -> set[str]:
    return {digest(name, fact.id, fact.text, fact.status, length=6) for fact in facts}
