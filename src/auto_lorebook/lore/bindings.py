"""`{{char:N}}` tokens, which stand for whichever character has `binding: N`."""

import re
from collections.abc import Mapping
from typing import TypeVar

from auto_lorebook.lore.entity import Entity, Fact

MARK = "{char:"  # in both forms of a token

_TOKEN = re.compile(r"\{\{char:(\d{1,9})\}\}|\{char:(\d{1,9})\}")

Text = TypeVar("Text", str, str | None)
F = TypeVar("F", bound=Fact)
E = TypeVar("E", bound=Entity)


def token(number: int) -> str:
    return f"{{{{char:{number}}}}}"


def numbers_in(text: str) -> list[int]:
    return [int(double or single) for double, single in _TOKEN.findall(text)]


def without_tokens(text: str) -> list[str]:
    """The pieces of `text` between its tokens."""
    return _TOKEN.split(text)[::3]


def renumbered(text: str, numbers: Mapping[int, int]) -> str:
    def moved(found: re.Match[str]) -> str:
        number = int(found[1] or found[2])
        return token(numbers[number]) if number in numbers else found[0]

    return _TOKEN.sub(moved, text)


class Cast:
    """Puts names in place of tokens. A number that nobody has is left as it was written."""

    def __init__(self, names: Mapping[int, str]) -> None:
        self.names = names

    def text(self, text: Text) -> Text:
        if not text or MARK not in text:
            return text
        return _TOKEN.sub(lambda found: self.names.get(int(found[1] or found[2]), found[0]), text)

    def fact(self, fact: F) -> F:
        if not self.names:
            return fact
        relation = fact.relation and fact.relation.model_copy(
            update={
                "type": self.text(fact.relation.type),
                "reason": self.text(fact.relation.reason),
            }
        )
        texts = {"text": self.text(fact.text), "status_reason": self.text(fact.status_reason)}
        sets = {name: self.text(value) for name, value in fact.sets.items()}
        activation = fact.activation
        if activation.keywords:
            keywords = [self.text(key) for key in activation.keywords]
            activation = activation.model_copy(update={"keywords": keywords})
        return fact.model_copy(
            update={**texts, "relation": relation, "sets": sets, "activation": activation}
        )

    def entity(self, entity: E) -> E:
        if not self.names:
            return entity
        cast = entity.model_copy(update={"facts": []}).model_copy(deep=True)
        cast.name, cast.summary = self.text(cast.name), self.text(cast.summary)
        for alias in cast.aliases:
            alias.name = self.text(alias.name)
        for scene in cast.scenes:
            scene.name, scene.summary = self.text(scene.name), self.text(scene.summary)
        keys = cast.activation
        keys.keywords = [self.text(key) for key in keys.keywords]
        keys.secondary = [self.text(key) for key in keys.secondary]
        cast.facts = list(map(self.fact, entity.facts))
        return cast
