"""Arguments and flags that several commands share, so that like things are spelt alike."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from auto_lorebook.cli.completion import entity_slugs, source_ids
from auto_lorebook.lore.entity import CATEGORIES, TIERS, parse_category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_of

T = TypeVar("T")


def new_app(help: str | None = None) -> typer.Typer:
    return typer.Typer(help=help, rich_markup_mode=None, add_completion=False, no_args_is_help=True)


def checked(parse: Callable[[str], T]) -> Callable[[str], T]:
    """A parser whose refusal is a usage error, with the parser's own words."""

    def parser(text: str) -> T:
        try:
            return parse(text)
        except (LoreError, ValueError) as error:
            raise typer.BadParameter(str(error)) from None

    return parser


def option(*names: str, metavar: str, help: str, parse: Callable[[str], Any] = str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, parser=checked(parse))


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def entity_argument(metavar: str) -> Any:
    return typer.Argument(
        metavar=metavar, help="A name, alias, slug or id.", autocompletion=entity_slugs
    )


DryRun = Annotated[bool, flag("--dry-run", "Show the whole change, and write nothing.")]
Commit = Annotated[bool, flag("--commit", "Commit the files that this changes to git.")]
Tags = Annotated[
    list[str] | None, option("--tag", metavar="TAG", help="With this tag. Repeatable.")
]
Tier = Annotated[
    str | None,
    option(
        "--tier", metavar="TIER", help=f"{', '.join(TIERS)}.", parse=one_of("tier", list(TIERS))
    ),
]
Search = Annotated[
    str | None,
    option("--search", metavar="TEXT", help="With this in a name, tag, summary or fact."),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Answer every question; ask nothing.")]
Json = Annotated[bool, flag("--json", "Print JSON.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="PATH", help="Write here, not to stdout.")
]
CategoryName = Annotated[
    str | None,
    option(
        "--category", metavar="CATEGORY", help=f"{', '.join(CATEGORIES)}.", parse=parse_category
    ),
]
_SOURCE = typer.Argument(
    metavar="SOURCE", help="A source's id or title.", autocompletion=source_ids
)
SourceName = Annotated[str, _SOURCE]
AnySource = Annotated[
    str | None,
    typer.Argument(
        metavar="SOURCE",
        help="A source's id or title. Left out: whichever are waiting.",
        autocompletion=source_ids,
    ),
]
EntityName = Annotated[str, entity_argument("NAME")]
