"""Arguments and flags that several commands share, so that like things are spelt alike."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperGroup

from auto_lorebook.cli.completion import entity_slugs, source_ids
from auto_lorebook.lore.entity import CATEGORIES, TIERS, parse_category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_of

T = TypeVar("T")


def new_app(help: str | None = None, default: str | None = None) -> typer.Typer:
    """`default` is the command that runs when none is named."""

    class Group(TyperGroup):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            named = args and args[0] in (*self.commands, *ctx.help_option_names)
            if default and not named and not ctx.resilient_parsing:
                is_slip = args and get_close_matches(args[0], list(self.commands), cutoff=0.8)
                args = args if is_slip else [default, *args]
            return super().parse_args(ctx, args)

    return typer.Typer(
        help=f"{help} With no command, it runs {default}." if default else help,
        cls=Group,
        rich_markup_mode=None,
        add_completion=False,
        no_args_is_help=True,
    )


def parse_span(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", text.strip())
    if not found or int(found[2] or found[1]) < int(found[1]):
        raise typer.BadParameter(f'"{text}" is not one unbroken range. Write it like 200-260.')
    return int(found[1]), int(found[2] or found[1])


def parse_numbers(text: str) -> list[int]:
    """Segments' numbers, from "3,5-7"."""
    spans = map(parse_span, text.replace("seg-", "").strip(", ").split(","))
    return [n for first, last in spans for n in range(first, min(last, first + 9999) + 1)]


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
Secret = Annotated[bool | None, typer.Option("--secret/--no-secret", help="Hide it from players.")]
WorldDay = Annotated[
    str | None,
    option(
        "--date", metavar="DATE", help='In the world: 1492, 1492-3, 1492-3-4 or "4 March 1492".'
    ),
]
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
Belongs = Annotated[
    str | None,
    typer.Option(
        "--source",
        metavar="SOURCE",
        help="The game or chapter it belongs to. With none, every --until shows it.",
        autocompletion=source_ids,
    ),
]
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
