"""`facts`: add, change and remove single facts."""

from typing import Annotated, Any

import typer

from auto_lorebook.app import facts
from auto_lorebook.cli.options import (
    Belongs,
    ChangedIn,
    DryRun,
    EntityName,
    Json,
    Secret,
    Yes,
    argument,
    choice,
    entities_option,
    flag,
    new_app,
    option,
    parse_attribute,
)
from auto_lorebook.cli.quote_options import QuotedLines, QuotedWords, where
from auto_lorebook.cli.terminal.output import show, show_json
from auto_lorebook.cli.workspace import opened
from auto_lorebook.lore.entity import STATUSES, parse_status

app = new_app("Add, edit, move or retract a fact.")

FactId = Annotated[
    str, typer.Argument(metavar="ID", help="From `entities show`; its start will do.")
]
Status = Annotated[str | None, choice("--status", STATUSES, parse_status)]
Reason = Annotated[str | None, option("--reason", metavar="TEXT", help="Why it has that status.")]
Section = Annotated[
    str | None, option("--section", metavar="NAME", help="Its heading on the page.")
]
About = Annotated[list[str] | None, entities_option("--about", "Show it on this page too.")]
KnownTo = Annotated[list[str] | None, entities_option("--known-to", "A character who knows it.")]
Sets = Annotated[
    list[Any] | None,
    option(
        "--set",
        metavar="NAME=VALUE",
        help="An attribute that it gives, such as location=Gullwick. Repeatable.",
        parse=parse_attribute,
    ),
]
Ends = Annotated[
    list[str] | None,
    option("--ends", metavar="ID", help='A fact that is no longer true. Repeatable; "" for none.'),
]
Keywords = Annotated[
    list[str] | None,
    option(
        "--keyword",
        metavar="WORDS",
        help='Words that bring this one fact into context. Repeatable; "" for none.',
    ),
]
Pinned = Annotated[bool | None, flag("--pin/--no-pin", "Always put it into context.")]
Enabled = Annotated[
    bool | None, flag("--enable/--disable", "Let it into context and lorebooks, or keep it out.")
]

_FIELDS = "text status status_reason section secret about known_to ends keywords pinned enabled"


def _fields(given: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's parameters that are a fact's fields."""
    fields = {name: given[name] for name in _FIELDS.split()}
    return fields | {"sets": given["sets"] and dict(given["sets"])}


@app.command()
def add(
    name: EntityName,
    text: Annotated[str, argument("TEXT", "The fact, as a sentence.")],
    status: Status = None,
    status_reason: Reason = None,
    section: Section = None,
    secret: Secret = None,
    about: About = None,
    known_to: KnownTo = None,
    sets: Sets = None,
    ends: Ends = None,
    keywords: Keywords = None,
    pinned: Pinned = None,
    enabled: Enabled = None,
    source: Belongs = None,
    lines: QuotedLines = None,
    quote: QuotedWords = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Add a fact in your own words, and print its id.

    With --source and --lines it quotes that passage, and links the entities that it names.

    Example: auto-lorebook facts add "Maren Vale" "She rings the Drowned Bell." --secret
    """
    fields = _fields(locals())
    if (passage := where(lines, quote)) and not source:
        raise typer.BadParameter("say whose lines they are, with --source.")
    with opened(yes, dry_run) as work:
        added = facts.add(work, name, fields, source, passage)
    if added and as_json:
        show_json({"id": added.fact.id, "entity_id": added.entity_id})
    elif added:
        show(added.fact.id)


@app.command()
def edit(
    fact_id: FactId,
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="The new wording.")] = None,
    status: Status = None,
    status_reason: Reason = None,
    section: Section = None,
    secret: Secret = None,
    about: About = None,
    known_to: KnownTo = None,
    sets: Sets = None,
    ends: Ends = None,
    keywords: Keywords = None,
    pinned: Pinned = None,
    enabled: Enabled = None,
    source: ChangedIn = None,
    lines: QuotedLines = None,
    quote: QuotedWords = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Change a fact. Its id and its first wording are kept.

    --lines moves its quote, within its own source unless --source names another.

    Example: auto-lorebook facts edit f-7c1e --status disproven --reason "She lied."
    """
    fields = _fields(locals())
    passage = where(lines, quote)
    if not passage and all(value is None for value in fields.values()):
        raise typer.BadParameter("give the new TEXT, or a flag such as --status.")
    with opened(yes, dry_run) as work:
        facts.edit(work, fact_id, fields, source, passage)


@app.command()
def move(fact_id: FactId, name: EntityName, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Give a fact to another entity.

    Example: auto-lorebook facts move f-7c1e Tidewardens
    """
    with opened(yes, dry_run) as work:
        facts.move(work, fact_id, name)


@app.command()
def retract(fact_id: FactId, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Remove a fact that should never have been canon. It will not be proposed again.

    For one that the story overturned, use `facts edit ID --status disproven`.

    Example: auto-lorebook facts retract f-7c1e
    """
    with opened(yes, dry_run) as work:
        facts.retract(work, fact_id)
