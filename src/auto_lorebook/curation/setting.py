"""Sets what a wiki says of itself: its title, description and tags."""

from collections.abc import Sequence
from typing import Any

from auto_lorebook.lore.errors import NotFoundError, did_you_mean
from auto_lorebook.lore.names import split_list
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.source import Setting, WikiContext
from auto_lorebook.store.draft import Draft, items, place
from auto_lorebook.store.layout import CONTEXT


def describe_wiki(
    draft: Draft,
    title: str | None,
    description: str | None,
    tags: Sequence[str],
    untags: Sequence[str],
) -> None:
    context = draft.edit(CONTEXT, WikiContext)
    stored = context.get("setting") or {}
    was = stored if isinstance(stored, dict) else {"name": stored}
    setting = dict(was)
    given: dict[str, Any] = {
        "name": title and one_line(title),
        "description": description and description.strip(),
        "tags": _retagged(items(was, "tags"), tags, untags),
    }
    for key, value in given.items():
        if value is not None and value != was.get(key) and (value or key in was):
            place(setting, key, value or None, Setting.model_fields)
    if setting != was:
        place(context, "setting", setting, WikiContext.model_fields)


def _retagged(stored: list[Any], tags: Sequence[str], untags: Sequence[str]) -> list[Any] | None:
    """None if they stay the same. Letter case makes no new tag."""
    kept = {str(tag).casefold(): tag for tag in stored}
    for tag in _each(untags):
        if kept.pop(tag.casefold(), None) is None:
            raise NotFoundError(f'This wiki has no tag "{tag}".{did_you_mean(tag, kept)}')
    for tag in _each(tags):
        kept.setdefault(tag.casefold(), tag)
    return None if [*kept.values()] == stored else [*kept.values()]


def _each(given: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(tag for text in given for tag in split_list(one_line(text))))
