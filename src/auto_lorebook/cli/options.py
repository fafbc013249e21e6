"""Arguments and flags that several commands share, so that like things are spelt alike."""

import re
import sys
from collections.abc import Callable, Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import typer
from typer.core import TyperCommand, TyperGroup

from auto_lorebook.cli.completion import (
    Offer,
    audiences,
    character_slugs,
    entity_slugs,
    event_slugs,
    nicknames,
    source_ids,
    words,
)
from auto_lorebook.lore.attributes import attribute_name
from auto_lorebook.lore.entity import CATEGORIES, TIERS, parse_category
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.record import one_of

T = TypeVar("T")


_HELP = {"help_option_names": ["-h", "--help"]}


class _Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        from auto_lorebook.cli.terminal.help import usage_of

        return usage_of(self)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from auto_lorebook.cli.terminal.help import write_help

        write_help(self, ctx, formatter)


class _App(typer.Typer):
    def command(self, *args: Any, **settings: Any) -> Any:
        return super().command(*args, cls=_Command, context_settings=_HELP, **settings)


def _is_watched() -> bool:
    """A command piped into `grep` still has a terminal to ask on, but wants no questions."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def new_app(
    help: str | None = None, default: str | None = None, on_terminal: str | None = None
) -> typer.Typer:
    """`default` is the command that runs when none is named. `on_terminal` comes before it."""

    class Group(TyperGroup):
        format_help = _Command.format_help

        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            if on_terminal and not args and not ctx.resilient_parsing and _is_watched():
                args = [on_terminal]
            named = args and args[0] in (*self.commands, *ctx.help_option_names)
            if default and not named and (args or not ctx.resilient_parsing):
                is_slip = args and get_close_matches(args[0], list(self.commands), cutoff=0.8)
                args = args if is_slip else [default, *args]
            return super().parse_args(ctx, args)

    runs = f"{on_terminal} on a terminal, and otherwise {default}" if on_terminal else default
    return _App(
        help=f"{help} With no command, it runs {runs}." if default else help,
        cls=Group,
        context_settings=_HELP,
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


def filled(text: str) -> str:
    """An unset shell variable must not pass for a flag that was left out."""
    if not text.strip():
        raise ValueError("it is empty.")
    return text


def parse_attribute(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip()):
        raise ValueError(f'"{text}" is not NAME=VALUE. Write it like location=Gullwick.')
    return attribute_name(name), value.strip()


def parse_path(text: str | Path) -> Path:
    try:
        path = Path(filled(str(text))).expanduser()
        path.resolve()
    except RuntimeError:
        raise ValueError(f"{text} leads nowhere: check any ~user or link in it.") from None
    return path


def _dollars(text: str) -> float:
    if not re.fullmatch(r"\$?(\d+\.?\d*|\.\d+)(e-?\d+)?", text.strip()):
        raise ValueError(f'"{text}" is not an amount of dollars. Write it like 0.50.')
    return float(text.replace("$", ""))


def option(
    *names: str,
    metavar: str,
    help: str,
    parse: Callable[[str], Any] = str,
    offer: Offer | None = None,
) -> Any:
    """`offer` gives what the shell may complete it to."""
    return typer.Option(
        *names, metavar=metavar, help=help, parser=checked(parse), autocompletion=offer
    )


def argument(metavar: str, help: str, offer: Offer | None = None) -> Any:
    return typer.Argument(metavar=metavar, help=help, autocompletion=offer)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def choice(
    name: str, choices: Collection[str], parse: Callable[[str], Any], help: str = "One of"
) -> Any:
    metavar, listed = name.removeprefix("--").upper(), f"{help}: {', '.join(choices)}."
    return option(name, metavar=metavar, help=listed, parse=parse, offer=words(choices))


def path_argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, parser=checked(parse_path))


def entity_argument(metavar: str, help: str = "An entity's name, alias, slug or id.") -> Any:
    return argument(metavar, help, entity_slugs)


def entities_option(name: str, help: str) -> Any:
    help = f'{help} Repeatable; "" for none.'
    return option(name, metavar="NAME", help=help, offer=entity_slugs)


def event_option(help: str) -> Any:
    return option("--event", metavar="EVENT", help=help, offer=event_slugs)


def source_option(help: str, name: str = "--source") -> Any:
    return option(name, metavar="SOURCE", help=help, parse=filled, offer=source_ids)


def source_argument(left_out: str = "") -> Any:
    help = "A source's id or title."
    if left_out:
        help += f" Left out: {left_out}."
    return typer.Argument(
        metavar="SOURCE", help=help, parser=checked(filled), autocompletion=source_ids
    )


def category_option(help: str) -> Any:
    return choice("--category", CATEGORIES, parse_category, help)


def output_option(help: str) -> Any:
    return option("--output", "-o", metavar="PATH", help=help, parse=parse_path)


DryRun = Annotated[bool, flag("--dry-run", "Show the whole change, and write nothing.")]
Commit = Annotated[bool, flag("--commit", "Commit the files that this changes to git.")]
Tags = Annotated[
    list[str] | None, option("--tag", metavar="TAG", help="With this tag. Repeatable.")
]
Tier = Annotated[str | None, choice("--tier", TIERS, one_of("tier", list(TIERS)), "In this tier")]
Search = Annotated[
    str | None,
    option("--search", metavar="TEXT", help="With this in a name, tag, keyword, summary or fact."),
]
Where = Annotated[
    list[Any] | None,
    option(
        "--where",
        metavar="NAME=VALUE",
        help="With this attribute now, such as location=Gullwick; NAME= for any value. Repeatable.",
        parse=parse_attribute,
    ),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Answer every question; ask nothing.")]
Secret = Annotated[bool | None, typer.Option("--secret/--no-secret", help="Hide it from players.")]
WorldDay = Annotated[
    str | None,
    option(
        "--date", metavar="DATE", help='In the world: 1492, 1492-3, 1492-3-4 or "4 March 1492".'
    ),
]
Discord = Annotated[bool, flag("--discord", "Fit it into one message of 2,000 characters.")]
Json = Annotated[bool, flag("--json", "Print JSON.")]
Output = Annotated[Path | None, output_option("Write here, not to stdout.")]
CategoryName = Annotated[str | None, category_option("In this category")]
Limit = Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="At most so many.")]
Lines = Annotated[
    str | None, option("--lines", metavar="A-B", help="Only these lines of the file.")
]
Hint = Annotated[str | None, option("--hint", metavar="TEXT", help="Advice for the engine.")]

EntityName = Annotated[str, entity_argument("NAME")]
SourceName = Annotated[str, source_argument()]
WaitingSource = Annotated[str | None, source_argument("whichever are waiting")]
Belongs = Annotated[
    str | None,
    source_option("The game or chapter it belongs to. With none, every --until shows it."),
]
Game = Annotated[str | None, source_option("The game in which it happened, if not the latest.")]
ChangedIn = Annotated[str | None, source_option("Where it changed, if not in the latest.")]

As = Annotated[
    str | None,
    option(
        "--as",
        metavar="WHO",
        help="players, a character's name, or gm for everything.",
        parse=filled,
        offer=audiences,
    ),
]
Until = Annotated[
    str | None,
    source_option('As it stood after this source. "all" overrides the current chapter.', "--until"),
]
AgentName = Annotated[
    str | None,
    option(
        "--agent",
        metavar="NAME",
        help="A character, or any name. Left out: the narrator.",
        parse=filled,
        offer=character_slugs,
    ),
]

EngineName = Annotated[
    Literal["offline", "llm"] | None,
    typer.Option("--engine", help="The default is llm once a model is set up."),
]
Estimate = Annotated[bool, flag("--estimate", "Show calls, tokens and price, and send nothing.")]
MaxCost = Annotated[
    float | None,
    option("--max-cost", metavar="DOLLARS", help="Stop before spending more.", parse=_dollars),
]
ByHand = Annotated[
    Path | None,
    option(
        "--by-hand",
        metavar="DIR",
        help="Use any chat page as the model, keeping prompts and replies here. The option "
        "models.by_hand_tokens sets their size.",
        parse=parse_path,
    ),
]

Budget = Annotated[
    int | None,
    typer.Option(
        min=0, metavar="TOKENS", help="The most lore to give. Left out: context.budget, or 2000."
    ),
]
Depth = Annotated[
    int | None,
    typer.Option(
        min=0, metavar="N", help="How many messages back to look. Left out: context.depth, or 6."
    ),
]
Recursive = Annotated[bool, flag("--recursive", "Let chosen lore fire keywords too.")]
Director = Annotated[
    bool | None,
    flag(
        "--director/--no-director",
        "Let a model add entries, in one call. Left out: context.director.",
    ),
]
Also = Annotated[
    list[str] | None,
    option(
        "--also", metavar="NICKNAME", help="Draw on this wiki too. Repeatable.", offer=nicknames
    ),
]
