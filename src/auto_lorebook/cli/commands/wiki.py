"""`wiki`: the registry of wikis."""

from pathlib import Path
from typing import Annotated

from auto_lorebook.app.wikis import fork_wiki, is_path, register, wiki_rows
from auto_lorebook.cli.completion import nicknames
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    Json,
    argument,
    checked,
    new_app,
    option,
    parse_path,
    path_argument,
)
from auto_lorebook.cli.terminal.output import (
    chosen_wiki,
    say,
    show,
    show_indented,
    show_json,
)
from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import Home
from auto_lorebook.lore.wording import counted

app = new_app("Start a wiki, or switch between yours.")

Nickname = Annotated[str, argument("NICKNAME", "From `wiki list`.", nicknames)]
NewName = Annotated[
    str | None, option("--name", metavar="NICKNAME", help="Its nickname, if not the folder's name.")
]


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
    if is_path(target):
        target = register(registry, Keyboard(), checked(parse_path)(target), name).nickname
    registry.activate(target)
    say("Using ", (target, "bold"), f" at {registry.folder(registry.named(target))}")


@app.command()
def add(path: Annotated[Path, path_argument("PATH", "Its folder.")], name: NewName = None) -> None:
    """Register a wiki, creating it if need be, without switching to it.

    Example: auto-lorebook wiki add ~/wikis/scifi
    """
    entry = register(Registry(Home()), Keyboard(), path, name)
    say("Registered ", (entry.nickname, "bold"), f" at {entry.path}")


@app.command()
def fork(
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
    report = fork_wiki(chosen_wiki.get(), Keyboard(), folder, name)
    if as_json:
        show_json(report)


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
    rows = wiki_rows(Keyboard())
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
