"""An entity's own fields through a view. They carry no marks or dates, so its facts judge them."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from auto_lorebook.lore.entity import Activation, Alias, Entity, Fact, WorldDate
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.view import View
from auto_lorebook.lore.wording import key_words, sentences
from auto_lorebook.wiki.view.seen import build

# What a sentence says of its subject, and of its object, when it tells of each state.
_FATES = {
    "deceased": (
        "died|dies|perished|is dead|was dead|lies dead|drowned(?= (?:in|at|off) |[.,])"
        "|(?:was|is|has been|were) (?:found dead|killed|murdered|slain|drowned|executed|hanged)",
        "killed|murdered|slew|executed|death of|murder of",
    ),
    "missing": ("vanished|disappeared|(?:is|went|has gone|has been) missing", "disappearance of"),
    "departed": ("departed|has left|left the party", "departure of"),
}


def _tells_of_fate(fact: Fact, entity: Entity, is_own: bool) -> bool:
    """Whether a fact says outright that this entity came to the state that it has."""
    if not fact.is_believed or entity.state not in _FATES:
        return False
    parts = [part for name in entity.names for part in (name, name.split()[0]) if part != "The"]
    names = "|".join(map(re.escape, sorted(parts, key=len, reverse=True)))
    text = re.sub(rf"\b(?:{names})\b(?!['’])", "SELF", fact.text)
    subject = "SELF|He|She|They|It" if is_own else "SELF"
    befell, done_to = _FATES[entity.state]
    pattern = rf"^(?:{subject}) (?:has |had )?(?:{befell})\b(?! [A-Z])|\b(?:{done_to}) SELF\b"
    is_unsure = re.search(r"\b(?:not|never|nearly|almost|if|would|could|plans?)\b|n['’]t", text)
    return not is_unsure and any(re.search(pattern, said) for said in sentences(text))


def _holds(text: str, name: str) -> bool:
    return f" {name_key(name)} " in f" {' '.join(words(text))} "


class FieldJudge:
    """`told` and `untold` are the facts about an entity, in any file, that a view has and lacks."""

    def __init__(
        self,
        stored: Entity,
        view: View,
        told: Sequence[Fact],
        untold: Sequence[Fact],
        gives_away: Callable[[str], bool],
    ) -> None:
        self._stored, self._view, self._told, self._untold = stored, view, told, untold
        self._gives_away = gives_away
        public = key_words(" ".join([stored.name, *(fact.text for fact in told)]))
        wordings = (text for fact in untold for text in (fact.text, fact.text_source) if text)
        self._private = [key_words(text) - public for text in wordings]
        self._secrets = [fact for fact in untold if view.is_in_time(fact)]
        self._aliases = list(filter(self._is_known_as, stored.aliases))
        self._dropped = [alias.name for alias in stored.aliases if alias not in self._aliases]

    def _is_known_as(self, alias: Alias) -> bool:
        view = self._view
        if (alias.secret and view.audience) or not view.has_happened(alias.added_by_ingest):
            return False
        in_secrets = any(_holds(fact.text, alias.name) for fact in self._secrets)
        in_public = any(_holds(fact.text, alias.name) for fact in self._told)
        return (in_public or not in_secrets) and not self._gives_away(alias.name)

    def is_fit(self, text: str) -> bool:
        """Not if it has a hidden name, or words that only a hidden fact could have given it."""
        said = key_words(text)
        if any(len(own & said) >= min(2, len(own), len(said)) > 0 for own in self._private):
            return False
        return not (self._gives_away(text) or any(_holds(text, name) for name in self._dropped))

    def fields(self) -> dict[str, Any]:
        stored, restricted = self._stored, self._view.audience is not None
        keys = {
            name: list(filter(self.is_fit, getattr(stored.activation, name)))
            for name in ("keywords", "secondary")
        }
        has_a_future = len(self._secrets) < len(self._untold)
        summary_is_fit = not has_a_future and self.is_fit(stored.summary or "")
        own = {fact.id for fact in stored.facts}
        fates = (_tells_of_fate(fact, stored, fact.id in own) for fact in self._told)
        return {
            "aliases": [build(Alias, alias, restricted=restricted) for alias in self._aliases],
            "tags": list(filter(self.is_fit, stored.tags)),
            "activation": build(Activation, stored.activation, restricted=restricted, **keys),
            "summary": stored.summary if summary_is_fit else None,
            "state": stored.state if not self._untold or any(fates) else "active",
            "date": stored.date and build(WorldDate, stored.date, restricted=restricted),
        }
