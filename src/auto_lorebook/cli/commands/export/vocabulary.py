"""`export vocabulary`."""

from auto_lorebook.cli.options import As, Json, Output, Until
from auto_lorebook.cli.terminal.delivery import deliver
from auto_lorebook.cli.terminal.output import show_json
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.exchange.vocabulary import vocabulary
from auto_lorebook.lore.wording import counted


def export_vocabulary(
    output: Output = None,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """List the wiki's names, one a line and most used first, for the next transcription.

    Example: auto-lorebook export vocabulary --output names.txt
    """
    with viewed(audience, until) as canon:
        names = vocabulary(canon)
    if as_json and not output:
        show_json(names)
    else:
        text = "".join(f"{name}\n" for name in names)
        deliver(canon.wiki, text, output, counted(len(names), "name"))
