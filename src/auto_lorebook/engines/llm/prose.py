"""Has a model write an entity's summary, and checks each sentence against the facts it cites."""

import re
from collections.abc import Sequence
from itertools import accumulate

from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.engines.llm.answers import Paragraph
from auto_lorebook.lore.entity import Entity, Fact
from auto_lorebook.lore.names import words
from auto_lorebook.lore.prose import CitedSentence
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import key_words, particulars, tokens
from auto_lorebook.providers.model import Model, Question

_UNSURE = ("hearsay", "speculation")
HEDGE = re.compile(
    r"\b(said|says?|rumou?r\w*|reported\w*|reputed\w*|alleged\w*|supposed\w*|according to|claim\w*"
    r"|believ\w+|thought to|suspect\w*|speculat\w+|guess\w*|legend|may|might|perhaps|possibly)\b",
    re.IGNORECASE,
)


def _row(number: int, fact: Fact) -> str:
    return f"{number}. {f'({fact.status}) ' * (fact.status in _UNSURE)}{one_line(fact.text)}"


def fitting(model: Model, facts: Sequence[Fact]) -> int:
    """How many of the facts, from the first, fit one prompt."""
    sizes = accumulate(tokens(_row(0, fact)) + 2 for fact in facts)
    return sum(size <= model.prompt_budget - tokens(prompt("prose")) - 100 for size in sizes)


def summarise(model: Model, entity: Entity, facts: Sequence[Fact]) -> list[CitedSentence]:
    def check(paragraph: Paragraph) -> None:
        if not paragraph.sentences:
            raise ValueError("it has no sentence")
        for sentence in paragraph.sentences:
            if not sentence.facts or not all(1 <= n <= len(facts) for n in sentence.facts):
                raise ValueError(f'"{sentence.text}" must cite facts from 1 to {len(facts)}')
            _check_support(sentence.text, entity, [facts[n - 1] for n in sentence.facts])

    user = fenced("entity", [f"{entity.name} ({entity.category})"])
    user += fenced("facts", [_row(number, fact) for number, fact in enumerate(facts, 1)])
    paragraph = model.ask(Question(prompt("prose"), user, Paragraph, 250, check=check))
    return [
        _cited(one_line(sentence.text), [facts[n - 1] for n in dict.fromkeys(sentence.facts)])
        for sentence in paragraph.sentences
    ]


def _check_support(text: str, entity: Entity, cited: Sequence[Fact]) -> None:
    grounds = " ".join([entity.name, entity.category, *(fact.text for fact in cited)])
    known = key_words(grounds)
    for particular in particulars(text):
        if not (key_words(particular) <= known or set(words(particular)) <= set(words(grounds))):
            raise ValueError(f'the facts cited by "{text}" do not give "{particular}"')
    if not key_words(text) & known:
        raise ValueError(f'the facts cited by "{text}" do not say it')


def _cited(text: str, cited: Sequence[Fact]) -> CitedSentence:
    if any(fact.status in _UNSURE for fact in cited) and not HEDGE.search(text):
        text = f"Unconfirmed: {text}"
    return CitedSentence(text=text, facts=[fact.id for fact in cited])
