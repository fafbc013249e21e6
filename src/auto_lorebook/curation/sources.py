"""Changes to what is known about a source, and its removal."""

from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo, Speaker, WikiContext
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.draft import Draft, items, place
from auto_lorebook.store.layout import CONTEXT, GRAPHED, SourcePaths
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


def mark_source(draft: Draft, source_id: str, shared: bool | None, current: bool | None) -> None:
    info = draft.edit(SourcePaths(source_id).info, SourceInfo)
    if shared:
        place(info, "shared", True, SourceInfo.model_fields)
    elif shared is False:
        info.pop("shared", None)
    if current:
        draft.edit(CONTEXT, WikiContext)["current_chapter"] = source_id
    elif current is False:
        draft.edit(CONTEXT, WikiContext).pop("current_chapter", None)


def remove_source(wiki: Wiki, draft: Draft, source_id: str) -> None:
    if cited := wiki.index.citing(source_id):
        raise LoreError(
            f"{source_id} is cited by {counted(len(cited), 'fact')}. Take those out first, with "
            f"`auto-lorebook reject-ingest {source_id}`, and `facts retract` for any of your own."
        )
    scenes = (s for e in wiki.index.with_scenes() for s in e.scenes if s.source_id == source_id)
    if scene := next(scenes, None):
        raise LoreError(
            f'The scene "{scene.name}" is from {source_id}. Delete it first, with '
            f"`auto-lorebook scenes delete {scene.id}`."
        )
    if wiki.context().current_chapter == source_id:
        remedy = f"auto-lorebook sources set {source_id} --no-current"
        raise LoreError(f"{source_id} is the current chapter. First run `{remedy}`.")
    paths = SourcePaths(source_id)
    if wiki.folder.exists(paths.imported) and wiki.pending.decisions(source_id).approved:
        remedy = f"auto-lorebook reject-ingest {source_id}"
        raise LoreError(f"Notes from {source_id} are in the wiki. Take them out with `{remedy}`.")
    if book := wiki.sources.unshared_book(wiki.sources.info(source_id)):
        draft.delete(book)
    draft.delete_tree(paths.folder)
    draft.delete_tree(paths.pending)
    draft.delete(f"{GRAPHED}/{source_id}.yaml")
    ignored = wiki.pending.decisions(source_id).ignored_names
    draft.delete(paths.decisions)
    if ignored:  # those hold for every source
        draft.edit(paths.decisions)["ignored_names"] = ignored
