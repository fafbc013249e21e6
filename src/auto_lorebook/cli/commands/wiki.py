"""`wiki`: the registry of wikis."""

from pathlib import Path
from typing import Annotated, Any

import typer

from auto_lorebook.cli.completion import nicknames
from auto_lorebook.cli.opening import chosen_wiki, register
from auto_lorebook.cli.options import (
    Json,
    argument,
    checked,
    new_app,
    option,
    parse_path,
    path_argument,
)
from auto_lorebook.cli.output import command_line, say, show, show_indented, show_json, track, warn
from auto_lorebook.config.registry import Registry, looks_like_path
from auto_lorebook.config.settings import Home, Registered
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.folder import Folder
from auto_lorebook.store.journal import FORK_INSTEAD, ReadOnlyError, is_denial
from auto_lorebook.wiki.wiki import Wiki

app = new_app("Start a wiki, or switch between yours.")

Nickname = Annotated[str, argument("NICKNAME", "From `wiki list`.", nicknames)]
NewName = Annotated[
    str | None, option("--name", metavar="NICKNAME", help="Its nickname, if not the folder's name.")
]


def _register(registry: Registry, folder: Path, name: str | None) -> Registered:
    """A read-only wiki is taken as it is, though it may lack a folder or an ignore file."""
    entry = registry.entry_for(folder, name)
    try:
        return register(registry, folder, name)
    except (ReadOnlyError, OSError) as error:
        is_denied = not isinstance(error, OSError) or is_denial(error)
        if not (is_denied and Wiki.is_one(registry.folder(entry))):
            raise
    registry.add(entry)
    warn(f"This wiki is read-only. {FORK_INSTEAD}")
    return entry


@app.command()
def use(
    target: Annotated[
        str,
        argument("PATH|NICKNAME", "A folder, such as ./saltmarch, or a wiki of yours.", nicknames),
    ],
    name: NewName = None,
) -> None:
    """Make a wiki the active one. A path is created and registered if need be.

    Example: auto-lorebook wiki use ./saltmarch
    """
    registry = Registry(Home())
    is_nickname = any(entry.nickname == target for entry in registry.home.settings().wikis)
    if not is_nickname and (looks_like_path(target) or (target and Path(target).is_dir())):
        target = _register(registry, checked(parse_path)(target), name).nickname
    registry.activate(target)
    say("Using ", (target, "bold"), f" at {registry.folder(registry.named(target))}")


@app.command()
def add(path: Annotated[Path, path_argument("PATH", "Its folder.")], name: NewName = None) -> None:
    """Register a wiki, creating it if need be, without switching to it.

    Example: auto-lorebook wiki add ~/wikis/scifi
    """
    entry = _register(Registry(Home()), path, name)
    say("Registered ", (entry.nickname, "bold"), f" at {entry.path}")


@app.command()
def fork(
    ctx: typer.Context,
    folder: Annotated[Path, path_argument("FOLDER", "A new or empty folder.")],
    name: Annotated[
        str | None,
        option(
            "--name",
            "--nickname",
            metavar="NICKNAME",
            help="Its nickname, if not the folder's name.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Copy this wiki to an independent, writable one, and register that without switching to it.

    Pending work, chat memory and vectors go along. The undo history and git's do not.

    Example: auto-lorebook wiki fork ./saltmarch-what-if
    """
    from auto_lorebook.exchange.fork import check_target, forked

    registry = Registry(Home())
    original = registry.resolve(chosen_wiki(ctx))
    source, target = Folder(registry.folder(original)), folder.resolve()
    check_target(source, target)
    entry = registry.entry_for(target, name)
    with forked(source, target, registry.home.folder) as copied:
        registry.add(entry)
    for path, reason in copied.left_out.items():
        warn(f"{path} was left out: {reason}.")
    say(f"Forked {original.nickname} as ", (entry.nickname, "bold"), f" at {target}")
    say(f"Switch to it with `{command_line('wiki', 'use', entry.nickname)}`.")
    if as_json:
        done = {"files": len(copied.files), "left_out": list(copied.left_out)}
        show_json({"nickname": entry.nickname, "path": str(target), **done})


@app.command()
def remove(nickname: Nickname) -> None:
    """Forget a wiki. Its folder is not touched.

    Example: auto-lorebook wiki remove scifi
    """
    registry = Registry(Home())
    entry = registry.remove(nickname)
    say("Forgot ", (nickname, "bold"), f". Its files are still at {registry.folder(entry)}")
    if not registry.home.settings().active_wiki:
        say("No wiki is active. Choose one with `auto-lorebook wiki use NICKNAME`.")


@app.command()
def rename(nickname: Nickname, new: Annotated[str, argument("NEW", "Its new nickname.")]) -> None:
    """Change a wiki's nickname.

    Example: auto-lorebook wiki rename scifi long-orbit
    """
    Registry(Home()).rename(nickname, new)
    say(f"{nickname} is now ", (new, "bold"), ".")


@app.command("list")
def list_wikis(as_json: Json = False) -> None:
    """List your wikis, with their descriptions, tags and counts.

    Example: auto-lorebook wiki list
    """
    registry = Registry(Home())
    settings = registry.home.settings()
    rows = [_row(registry, entry, settings.active_wiki) for entry in settings.wikis]
    if as_json:
        return show_json(rows)
    if not rows:
        say("You have no wikis yet. Start one with `auto-lorebook wiki use ./FOLDER`.")
    for row in rows:
        show(
            "* " if row["active"] else "  ", (row["nickname"], "bold"), (f"  {row['path']}", "dim")
        )
        if row["description"]:
            show_indented("    ", row["description"])
        if row["tags"]:
            show_indented("    ", (f"Tags: {', '.join(row['tags'])}", "cyan"))
        nouns = {"entities": "entity", "facts": "fact", "sources": "source"}
        counts = [counted(row[key], noun) for key, noun in nouns.items() if row[key] is not None]
        counts += [f"{row['proposals']} to review"] if row["proposals"] else []
        show_indented("    ", (row["problem"], "red") if row["problem"] else ", ".join(counts))
    return None


def _row(registry: Registry, entry: Registered, active: str | None) -> dict[str, Any]:
    folder = registry.folder(entry)
    row: dict[str, Any] = {"nickname": entry.nickname, "path": str(folder), "tags": []}
    row |= dict.fromkeys(("description", "entities", "facts", "sources", "proposals", "problem"))
    row["active"] = entry.nickname == active
    if not folder.is_dir():
        return row | {"problem": "The folder is missing."}
    try:
        with Wiki(folder, progress=track) as wiki:
            row["entities"], row["facts"] = wiki.index.counts()
            row["sources"] = len(wiki.sources.ids())
            row["proposals"] = sum(len(wiki.pending.ids(s)) for s in wiki.pending.source_ids())
            context = wiki.context()
    except (LoreError, OSError) as error:
        return row | {"problem": str(error)}
    description = one_line(context.setting.description or context.setting.name or "")
    return row | {"description": description or None, "tags": context.setting.tags}
