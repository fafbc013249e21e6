"""The user's wikis: starting, adopting, forking, describing and listing them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from auto_lorebook.app.command_lines import command_line
from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import Workspace, folder_of, open_wiki
from auto_lorebook.config.credentials import store_key
from auto_lorebook.config.registry import Registry, looks_like_path
from auto_lorebook.config.settings import OPENROUTER_URL, Home, Registered
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.view import PLAYERS, View
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.journal import FORK_INSTEAD, ReadOnlyError, is_denial
from auto_lorebook.wiki.wiki import Wiki, start_wiki


def register(registry: Registry, user: User, folder: Path, nickname: str | None) -> Registered:
    """A read-only wiki is taken as it is, though it may lack a folder or an ignore file."""
    entry = registry.entry_for(folder, nickname)
    try:
        start_wiki(registry.folder(entry))
    except (ReadOnlyError, OSError) as error:
        is_denied = not isinstance(error, OSError) or is_denial(error)
        if not (is_denied and Wiki.is_one(registry.folder(entry))):
            raise
        user.warn(f"This wiki is read-only. {FORK_INSTEAD}")
    registry.add(entry)
    return entry


def register_path(registry: Registry, user: User, folder: Path, nickname: str | None) -> Registered:
    """For a path that a person typed, and may have mistyped."""
    is_new = not Wiki.is_one(folder)
    entry = register(registry, user, folder, nickname)
    if is_new:
        user.say("Started a new, empty wiki.")
    return entry


def is_path(target: str) -> bool:
    """For a word that may be a folder or a nickname. A nickname comes before a bare folder name."""
    if looks_like_path(target):
        return True
    is_nickname = any(entry.nickname == target for entry in Home().settings().wikis)
    return not is_nickname and bool(target) and Path(target).is_dir()


def find_wiki(target: str | Path) -> Path:
    if isinstance(target, str) and not is_path(target):
        return folder_of(target)
    return folder_of(Path(target).expanduser()).resolve()


def set_up(user: User) -> None:
    """The first run."""
    registry = Registry(Home())
    if not user.yes and not user.is_present:
        raise LoreError(
            f"No wiki is set up yet ({registry.home.config_path} does not exist). Start one with "
            "`auto-lorebook wiki use ./FOLDER`, or look round with `auto-lorebook demo`."
        )
    nickname, folder, key = "lorebook", "./lorebook", None
    if not user.yes:
        user.say("Welcome. First, a folder to keep your wiki in.")
        typed = user.ask("A nickname for it", nickname, check=registry.check_nickname)
        nickname = typed or nickname
        folder = user.ask("Its folder", f"./{nickname}") or folder
        user.say("A model finds better facts, but everything works without one.")
        user.say("With no key, `auto-lorebook config` shows other ways to a model.")
        key = user.ask("OpenRouter key (Enter for none)", hidden=True)
    entry = register(registry, user, Path(folder), nickname)
    registry.activate(entry.nickname)
    user.say(f"Started the wiki {entry.nickname} in {entry.path}.")
    if key:
        store_key(registry.home, OPENROUTER_URL, key)


def fork_wiki(nickname: str | None, user: User, folder: Path, name: str | None) -> dict[str, Any]:
    from auto_lorebook.exchange.fork import check_target, forked

    registry = Registry(Home())
    original = registry.resolve(nickname)
    source, target = Folder(registry.folder(original)), folder.resolve()
    check_target(source, target)
    entry = registry.entry_for(target, name)
    with forked(source, target, registry.home.folder) as copied:
        registry.add(entry)
    for path, reason in copied.left_out.items():
        user.warn(f"{path} was left out: {reason}.")
    user.say(f"Forked {original.nickname} as {entry.nickname} at {target}")
    user.say(f"Switch to it with `{command_line('wiki', 'use', entry.nickname)}`.")
    done = {"files": len(copied.files), "left_out": list(copied.left_out)}
    return {"nickname": entry.nickname, "path": str(target), **done}


def describe(
    work: Workspace,
    title: str | None,
    description: str | None,
    tags: Sequence[str] = (),
    untags: Sequence[str] = (),
) -> None:
    """None leaves a text as it is, and an empty one clears it."""
    from auto_lorebook.app.changes import apply
    from auto_lorebook.curation.setting import describe_wiki
    from auto_lorebook.wiki.view.canon import Canon

    wiki = work.wiki
    draft = wiki.draft("Describe the wiki")
    describe_wiki(draft, title, description, tags, untags)
    if apply(work, draft.change()) and not wiki.index.problems():
        seen = Canon(wiki, View(PLAYERS)).setting
        texts = (("title", title, seen.name), ("description", description, seen.description))
        for what, given, shown in texts:
            if given and given.strip() and not shown:
                work.user.warn(f"Players will not see the {what}, since it gives away a secret.")


def wiki_rows(user: User, search: str | None = None) -> list[dict[str, Any]]:
    registry = Registry(Home())
    settings = registry.home.settings()
    rows = (_row(registry, user, entry, settings.active_wiki) for entry in settings.wikis)
    return [row for row in rows if _holds(row, search or "")]


def _holds(row: dict[str, Any], text: str) -> bool:
    said = filter(None, [row["nickname"], row["title"], row["description"], *row["tags"]])
    return any(one_line(text).casefold() in part.casefold() for part in said)


def _row(registry: Registry, user: User, entry: Registered, active: str | None) -> dict[str, Any]:
    folder = registry.folder(entry)
    row: dict[str, Any] = {"nickname": entry.nickname, "path": str(folder), "tags": []}
    row |= dict.fromkeys(("description", "entities", "facts", "sources", "proposals", "problem"))
    row["title"] = None
    row["active"] = entry.nickname == active
    if not folder.is_dir():
        return row | {"problem": "The folder is missing."}
    try:
        with open_wiki(entry.nickname, user, quiet=True) as work:
            wiki = work.wiki
            row["entities"], row["facts"] = wiki.index.counts()
            row["sources"] = len(wiki.sources.ids())
            row["proposals"] = len(wiki.pending.all_ids())
            context = wiki.context()
    except (LoreError, OSError) as error:
        return row | {"problem": str(error)}
    setting = context.setting
    description = one_line(setting.description or setting.name or "")
    return row | {"title": setting.name, "description": description or None, "tags": setting.tags}
