"""An entity's own fields through a view. They carry no marks or dates, so its facts judge them."""

import re
from collections.abc import Callable, Sequence

from auto_lorebook.lore.entity import Alias, Entity, Fact
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.view import View
from auto_lorebook.lore.wording import key_words

_TELLS_OF_A_FATE = re.compile(
    r"\b(dead|die[ds]|death|killed|murdered|slain|drowned|missing|vanished|disappeared|departed)\b",
    re.IGNORECASE,
)


def _holds(text: str, name: str) -> bool:
    return f" {name_key(name)} " in f" {' '.join(words(text))} "


def head_in_view(
    stored: Entity,
    view: View,
    told: Sequence[Fact],
    untold: Sequence[Fact],
    gives_away: Callable[[str], bool],
) -> Entity:
    """`told` and `untold` are the facts about it, in any file, that the view has and lacks."""
    public = key_words(" ".join([stored.name, *(fact.text for fact in told)]))
    private = [key_words(fact.text) - public for fact in untold]
    secrets = [fact for fact in untold if view.is_in_time(fact)]
    has_a_future = len(secrets) < len(untold)

    def is_known_as(alias: Alias) -> bool:
        if (alias.secret and view.audience) or not view.has_happened(alias.added_by_ingest):
            return False
        in_secrets = any(_holds(fact.text, alias.name) for fact in secrets)
        in_public = any(_holds(fact.text, alias.name) for fact in told)
        return (in_public or not in_secrets) and not gives_away(alias.name)

    aliases = list(filter(is_known_as, stored.aliases))
    dropped = [alias.name for alias in stored.aliases if alias not in aliases]

    def is_fit(text: str) -> bool:
        """Not if it has a hidden name, or words that only a hidden fact could have given it."""
        said = key_words(text)
        retells = any(len(own & said) >= min(2, len(own), len(said)) > 0 for own in private)
        return not (retells or gives_away(text) or any(_holds(text, name) for name in dropped))

    keys = {
        k: list(filter(is_fit, getattr(stored.activation, k))) for k in ("keywords", "secondary")
    }
    summary_is_fit = not has_a_future and is_fit(stored.summary or "")
    fate_is_known = not untold or any(_TELLS_OF_A_FATE.search(fact.text) for fact in told)
    return stored.model_copy(
        update={
            "aliases": aliases,
            "tags": list(filter(is_fit, stored.tags)),
            "activation": stored.activation.model_copy(update=keys),
            "summary": stored.summary if summary_is_fit else None,
            "state": stored.state if fate_is_known else "active",
        }
    )
