"""Has a model write an entity's summary, and checks each sentence against the facts it cites."""

from collections.abc import Sequence
from itertools import accumulate

from auto_lorebook.engines.llm import fenced, prompt
from auto_lorebook.engines.llm.answers import Paragraph
from auto_lorebook.engines.llm.grounding import UNSURE, check_numbers, check_support, hedged
from auto_lorebook.lore.entity import Entity, Fact
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.summary import CitedSentence
from auto_lorebook.lore.wording import key_words, tokens
from auto_lorebook.providers.model import Model, Question

# A summary rewords its facts more freely than an answer does.
_SUPPORT = 0.25


def _row(number: int, fact: Fact) -> str:
    return f"{number}. {f'({fact.status}) ' * (fact.status in UNSURE)}{one_line(fact.text)}"


def fitting(model: Model, facts: Sequence[Fact]) -> int:
    """How many of the facts, from the first, fit one prompt."""
    sizes = accumulate(tokens(_row(0, fact)) + 2 for fact in facts)
    return sum(size <= model.prompt_budget - tokens(prompt("prose")) - 100 for size in sizes)


def summarise(model: Model, entity: Entity, facts: Sequence[Fact]) -> list[CitedSentence]:
    def check(paragraph: Paragraph) -> None:
        if not paragraph.sentences:
            raise ValueError("it has no sentence")
        for sentence in paragraph.sentences:
            check_numbers(sentence.text, sentence.facts, len(facts))
            cited = (facts[number - 1].text for number in sentence.facts)
            grounds = " ".join([*entity.names, entity.category, *cited])
            names = [name for name in entity.names if name in sentence.text]
            check_support(sentence.text, grounds, names, _SUPPORT)
            borrowed = key_words(sentence.text) - key_words(grounds)
            for number, fact in enumerate(facts, 1):
                # Or a rumour could pass for fact by going uncited.
                if len(borrowed & key_words(fact.text)) >= 2 - (fact.status in UNSURE):
                    raise ValueError(f'"{sentence.text}" draws on fact {number}, so must cite it')

    user = fenced("entity", [f"{entity.name} ({entity.category})"])
    user += fenced("facts", [_row(number, fact) for number, fact in enumerate(facts, 1)])
    paragraph = model.ask(Question(prompt("prose"), user, Paragraph, 250, check=check))
    return [
        _cited(one_line(sentence.text), [facts[n - 1] for n in dict.fromkeys(sentence.facts)])
        for sentence in paragraph.sentences
    ]


def _cited(text: str, cited: Sequence[Fact]) -> CitedSentence:
    statuses = [fact.status for fact in cited]
    return CitedSentence(text=hedged(text, statuses), facts=[fact.id for fact in cited])
