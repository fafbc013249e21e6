"""`export site`."""

from dataclasses import asdict, astuple
from pathlib import Path
from typing import Annotated

from auto_lorebook.cli.options import As, Json, Until, output_option
from auto_lorebook.cli.terminal.output import say, show, show_json, warn
from auto_lorebook.cli.workspace import viewed
from auto_lorebook.lore.view import PLAYERS
from auto_lorebook.lore.wording import counted

Folder = Annotated[Path, output_option("The folder to write the site in.")]


def export_site(
    output: Folder,
    audience: As = PLAYERS,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Write a website to hand the players, with search, a timeline, recaps and a graph.

    It works from a folder or on any static host. Only files that an earlier export wrote are
    replaced or removed.

    Example: auto-lorebook export site --output site
    """
    from auto_lorebook.pages.site import export

    with viewed(audience, until) as canon:
        done = export.export_site(canon, output)

    removed = f" Removed {counted(done.removed, 'old file')}." if done.removed else ""
    say(f"Wrote a site of {_spelt(*astuple(done.shown)) or 'no entities'}.{removed}")
    left_out = done.left_out
    hidden = _spelt(left_out.entities - done.only_named, left_out.facts, left_out.scenes)
    say(f"Left out what this view hides: {hidden}." if hidden else "Left out no lore.")
    if done.only_named:
        say(f"There is no page for {counted(done.only_named, 'name')} that others only mention.")
    if canon.view.until:
        say("What you added with no source belongs to no game, so --until does not hold it back.")
    if done.faulty and canon.view.audience:  # a file's name is not for this view
        warn("Some pictures or notes could not be shown. To see which, add `--as gm`.")
    if canon.view.audience is None:
        warn("This site shows secrets. Do not hand it to the players.")
    if as_json:
        show_json(asdict(done) | {"home": str(done.home)})
    else:
        show(str(done.home))


def _spelt(*counts: int) -> str:
    nouns = zip(counts, ("entity", "fact", "scene"), strict=True)
    return ", ".join(counted(count, noun) for count, noun in nouns if count)
