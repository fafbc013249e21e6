"""Secrets that have left the canon, and must not come out because of that.

A view hides whatever names a hidden entity or repeats a hidden fact. Once that entity or fact is
deleted, only this record says what to go on hiding.
"""

from collections.abc import Mapping, Sequence

from pydantic import Field

from auto_lorebook.files.yaml_read import parse
from auto_lorebook.lore.entity import Fact
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import Many, Record, new_list
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import REMOVED_SECRETS

_KEPT = {"id", "text", "text_source", "about", "source_id", "locator", "raw_transcript_span"}


class RemovedSecrets(Record):
    """One change's worth has a file of its own, so that branches merge."""

    names: Many[str] = Field(default_factory=new_list)
    facts: Many[Fact] = Field(default_factory=new_list)  # `about` has the entity that held each


def _paths(folder: Folder) -> list[str]:
    names = folder.names(REMOVED_SECRETS)
    return [f"{REMOVED_SECRETS}/{name}" for name in names if name.endswith(".yaml")]


def removed_secrets(folder: Folder, draft: Draft | None = None) -> RemovedSecrets:
    """All of them; with a draft, as it would leave them."""
    drafted = [path for path in draft.paths if path.startswith(REMOVED_SECRETS)] if draft else []
    paths, read = sorted({*_paths(folder), *drafted}), (draft or folder).read
    records = [parse(RemovedSecrets, read(path) or b"", path) for path in paths]
    return RemovedSecrets(
        names=[name for record in records for name in record.names],
        facts=[fact for record in records for fact in record.facts],
    )


def remember(draft: Draft, names: Sequence[str], facts: Sequence[Fact]) -> str | None:
    """Returns the record's path, if there was anything to put in it."""
    if not names and not facts:
        return None
    slim = [Fact(**fact.model_dump(include={*_KEPT, "also_cited"})) for fact in facts]
    record = RemovedSecrets(names=list(names), facts=slim)
    draft.put(path := f"{REMOVED_SECRETS}/{digest(record.model_dump_json())}.yaml", record)
    return path


def follow_entities(folder: Folder, draft: Draft, new_ids: Mapping[str, str]) -> None:
    for path in _paths(folder):
        record = folder.record(RemovedSecrets, path)
        if any(ref in new_ids for fact in record.facts for ref in fact.about):
            for fact in record.facts:
                fact.about = [new_ids.get(ref, ref) for ref in fact.about]
            draft.put(path, record)
