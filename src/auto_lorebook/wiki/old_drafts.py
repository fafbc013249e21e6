"""Reads the story's drafts in the files where earlier versions kept them, as proposals."""

from functools import lru_cache

from pydantic import Field

from auto_lorebook.files.yaml_read import parse
from auto_lorebook.lore.entity import Fact, Relation, Scene
from auto_lorebook.lore.proposal import Proposal, account_draft, relation_draft, scene_draft
from auto_lorebook.lore.record import Record
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.layout import STORY_DRAFTS

_ACCOUNTS, _SCENES = f"{STORY_DRAFTS}/accounts", f"{STORY_DRAFTS}/scenes"
_RELATIONS = f"{STORY_DRAFTS}/relations.yaml"


class _Account(Record):
    basis: str = ""
    paragraphs: list[Fact] = Field(min_length=1)


class _Suggestion(Record):
    id: str
    source: str
    relation: Relation
    basis: Fact


class _Relations(Record):
    relations: list[_Suggestion] = Field(default_factory=list)


def old_paths(folder: Folder) -> list[str]:
    paths = [f"{place}/{name}" for place in (_ACCOUNTS, _SCENES) for name in folder.names(place)]
    if folder.exists(_RELATIONS):
        paths.append(_RELATIONS)
    return [path for path in paths if path.endswith(".yaml")]


@lru_cache(maxsize=256)
def old_drafts(path: str, data: bytes) -> dict[str, Proposal]:
    """By id. They are shared, so copy one before changing it."""
    if path == _RELATIONS:
        found = parse(_Relations, data, path).relations
        drafts = [relation_draft(s.id, s.source, s.source, s.relation, s.basis) for s in found]
        for rank, draft in enumerate(drafts, 1):
            draft.rank = rank
            if [other.id for other in drafts[:rank]].count(draft.id) > 1:  # one text gave two types
                draft.id += f"-{rank}"
    elif path.startswith(_ACCOUNTS):
        slug, account = path.rpartition("/")[2].removesuffix(".yaml"), parse(_Account, data, path)
        drafts = [account_draft(f"events/{slug}", slug, account.paragraphs, account.basis)]
    else:
        drafts = [scene_draft(parse(Scene, data, path))]
    return {draft.id: draft for draft in drafts}
