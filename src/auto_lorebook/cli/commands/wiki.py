"""`wiki`: the registry of wikis."""

from pathlib import Path
from typing import Annotated

from auto_lorebook.app.wikis import describe, fork_wiki, is_path, register_path, wiki_rows
from auto_lorebook.cli.completion import nicknames
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    DryRun,
    Json,
    Yes,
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
from auto_lorebook.cli.workspace import opened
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
        target = register_path(registry, Keyboard(), checked(parse_path)(target), name).nickname
    registry.activate(target)
    say("Using ", (target, "bold"), f" at {registry.folder(registry.named(target))}")


@app.command()
def add(path: Annotated[Path, path_argument("PATH", "Its folder.")], name: NewName = None) -> None:
    """Register a wiki, creating it if need be, without switching to it.

    Example: auto-lorebook wiki add ~/wikis/scifi
    """
    entry = register_path(Registry(Home()), Keyboard(), path, name)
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


@app.command("describe")
def describe_wiki(
    description: Annotated[
        str | None, argument("DESCRIPTION", 'What the world is about; "" for none.')
    ] = None,
    title: Annotated[
        str | None,
        option("--title", metavar="TEXT", help='Its name on pages and exports; "" for none.'),
    ] = None,
    tags: Annotated[
        list[str] | None, option("--tag", metavar="TAG", help="Add this tag. Repeatable.")
    ] = None,
    untags: Annotated[
        list[str] | None, option("--untag", metavar="TAG", help="Remove this tag. Repeatable.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Set this wiki's description, title and tags. With nothing to set, it shows them.

    Example: auto-lorebook wiki describe "Smugglers on a drowned coast." --tag fantasy
    """
    is_a_change = description is not None or title is not None or bool(tags or untags)
    with opened(yes, dry_run) as work:
        if is_a_change:
            describe(work, title, description, tags or (), untags or ())
        setting = work.wiki.context().setting
    if as_json:
        show_json({"title": setting.name, "description": setting.description, "tags": setting.tags})
    elif not is_a_change:
        show(("Title: ", "bold"), setting.name or "(none)")
        show(("Description: ", "bold"), setting.description or "(none)")
        show(("Tags: ", "bold"), ", ".join(setting.tags) or "(none)")


@app.command("list")
def list_wikis(
    search: Annotated[
        str | None,
        option("--search", metavar="TEXT", help="With this in a name, description or tag."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List your wikis, with their descriptions, tags and counts.

    Example: auto-lorebook wiki list
    """
    rows = wiki_rows(Keyboard(), search)
    if as_json:
        return show_json(rows)
    if not rows and search:
        say("No wiki has that in its name, description or tags.")
    elif not rows:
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
