"""Where things are in a wiki folder. Paths are from its root, with forward slashes."""

import re

from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import LoreError

CONTEXT = ".wiki-context.yaml"
CORRECTIONS = ".transcription-corrections.yaml"
INDEX_PAGE = "index.md"
GAMES = "games"
SOURCES = "sources"
STATE = ".wiki-state"
CACHE = f"{STATE}/cache"
DECISIONS = f"{STATE}/decisions"
DISTINCT = f"{DECISIONS}/distinct"
GRAPHED = f"{DECISIONS}/graph"
REMOVED_SECRETS = f"{DECISIONS}/secrets"
HISTORY = f"{STATE}/history"
IGNORE = f"{STATE}/.gitignore"
LAST_CONTEXT = f"{STATE}/last-context.yaml"
MEMORY = f"{STATE}/memory"
PENDING = f"{STATE}/pending"
STORY_DRAFTS = f"{PENDING}/.story"
PROSE = f"{STATE}/prose"
RECOVERED = f"{STATE}/recovered"
ASSETS = "assets"  # where pictures go, unless a person has put them elsewhere
NOTES = ".notes.md"  # ends the name of a person's own writing about an entity
ASIDE = ".old.md"  # ends the name of what a person wrote where a page belongs

_SOURCE_ID = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w.-]{0,78}[\w-])?")


def is_managed(path: str) -> bool:
    """Whether a path from the wiki's root is one of the wiki's own."""
    return path.partition("/")[0].lower() in (
        *CATEGORIES,
        GAMES,
        SOURCES,
        STATE,
        CONTEXT,
        CORRECTIONS,
        INDEX_PAGE,
    )


def is_entity_path(path: str) -> bool:
    """Whether it is any YAML file where an entity belongs, even one whose name is wrong."""
    category, _, name = path.partition("/")
    is_yaml = name.lower().endswith((".yaml", ".yml")) and not name.startswith(".")
    return category in CATEGORIES and "/" not in name and is_yaml


def is_entity_file(path: str) -> bool:
    category, _, name = path.partition("/")
    return category in CATEGORIES and "/" not in name and name.endswith(".yaml")


def game_page(source_id: str) -> str:
    """Like an entity's id, it is the page's path without `.md`."""
    return f"{GAMES}/{source_id}"


def notes_path(entity_id: str) -> str:
    return f"{entity_id}{NOTES}"


def notes_owner(path: str) -> str | None:
    """The id of the entity that a file would be the notes of."""
    category, _, name = path.partition("/")
    is_notes = category in CATEGORIES and "/" not in name and name.endswith(NOTES)
    return path.removesuffix(NOTES) if is_notes and name[0] != "." else None


def prose_path(entity_id: str) -> str:
    return f"{PROSE}/{entity_id}.yaml"


def graphed_path(source_id: str | None) -> str:
    return f"{GRAPHED}/{source_id if is_folder_name(source_id or '') else '(by hand)'}.yaml"


def is_folder_name(name: str) -> bool:
    return bool(re.fullmatch(r"[^./\\\0][^/\\\0]{0,120}", name))


def check_source_id(source_id: str) -> str:
    if not _SOURCE_ID.fullmatch(source_id):
        raise LoreError(
            f'"{source_id}" cannot be a source id, because it names a folder. Use up to 80 '
            "letters, digits, dots and hyphens, such as session-01."
        )
    return source_id


class SourcePaths:
    """The files of one source, at every stage."""

    def __init__(self, source_id: str) -> None:
        self.folder = f"{SOURCES}/{source_id}"
        self.info = f"{self.folder}/info.yaml"
        self.reading = f"{self.folder}/reading.md"
        self.imported = f"{self.folder}/imported.json"  # what a vault's notes became
        self.decisions = f"{DECISIONS}/{source_id}.yaml"
        self.pending = f"{PENDING}/{source_id}"
        self.draft_reading = f"{self.pending}/reading"
        self.structure = f"{self.draft_reading}/structure.yaml"
        self.bullets = f"{self.draft_reading}/bullets.yaml"
        self.sidecar = f"{self.draft_reading}/reading.yaml"
        self.segments = f"{self.draft_reading}/segments"
        self.plan = f"{self.pending}/plan.yaml"
        self.extraction = f"{self.pending}/extraction.yaml"
        self.waiting = f"{self.pending}/waiting.yaml"
        self.proposals = f"{self.pending}/proposals"

    def segment(self, segment_id: str) -> str:
        return f"{self.segments}/{segment_id}.md"

    def proposal(self, proposal_id: str) -> str:
        return f"{self.proposals}/{proposal_id}.yaml"
