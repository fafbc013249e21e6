"""The words that stand beside a fact wherever one is printed."""

from auto_lorebook.lore.entity import Fact
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.wiki.view.seen import SeenFact


def fact_marks(fact: Fact) -> list[str]:
    marks = ["secret"] if is_secret_fact(fact) else []
    if isinstance(fact, SeenFact) and fact.former:
        marks.append("formerly")
    return marks if fact.status == "authoritative" else [*marks, fact.status]
