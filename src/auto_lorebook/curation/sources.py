"""Changes to what is known about a source, and its removal."""

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo, Speaker
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.draft import Draft, items, place
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.wiki import Wiki


def describe_source(draft: Draft, source_id: str, given: SourceInfo) -> None:
    """Sets whatever `given` states. Speakers and corrections join those that are there."""
    stored, stated = draft.edit(SourcePaths(source_id).info, SourceInfo), given.data()
    if context := stated.get("context"):
        old = stored.get("context") or {}
        if "speakers" in context:
            labels = [speaker.label or "" for speaker in given.context.speakers]
            kept = [
                speaker
                for speaker in items(old, "speakers")
                if not any(map(Speaker.model_validate(speaker).answers_to, labels))
            ]
            context["speakers"] = [*kept, *context["speakers"]]
    for key, value in stated.items():
        joined = {**(stored.get(key) or {}), **value} if isinstance(value, dict) else value
        place(stored, key, joined, SourceInfo.model_fields)


def remove_source(wiki: Wiki, draft: Draft, source_id: str) -> None:
    if cited := wiki.index.citing(source_id):
        raise LoreError(
            f"{source_id} is cited by {counted(len(cited), 'fact')}. Take those out first, with "
            f"`auto-lorebook reject-ingest {source_id}`."
        )
    paths = SourcePaths(source_id)
    draft.delete_tree(paths.folder)
    draft.delete_tree(paths.pending)
    ignored = wiki.pending.decisions(source_id).ignored_names
    draft.delete(paths.decisions)
    if ignored:  # those hold for every source
        draft.edit(paths.decisions)["ignored_names"] = ignored
