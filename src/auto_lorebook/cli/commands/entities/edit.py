"""`entities edit`: a person's own notes on an entity, and its portrait."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from auto_lorebook.cli.options import DryRun, EntityName, Yes, filled, flag, option, parse_path
from auto_lorebook.cli.workspace import opened
from auto_lorebook.files.yaml_read import decode
from auto_lorebook.lore.errors import LoreError


def edit(
    name: EntityName,
    text: Annotated[
        str | None,
        option("--append", metavar="TEXT", help="Add this Markdown; - reads stdin.", parse=filled),
    ] = None,
    secret: Annotated[bool, flag("--secret", "Hide the added text from players.")] = False,
    image: Annotated[
        Path | None,
        option("--image", metavar="PATH", help="Its portrait or map.", parse=parse_path),
    ] = None,
    no_image: Annotated[bool, flag("--no-image", "Clear its portrait. The file stays.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Write your own notes on an entity in $EDITOR, add to them, or give it a portrait.

    A picture from outside the wiki is copied into assets/.

    Example: auto-lorebook entities edit "Maren Vale" --append "Speaks slowly."
    """
    from auto_lorebook.app import notes
    from auto_lorebook.cli.terminal import editor

    if image and no_image:
        raise typer.BadParameter("give either --image or --no-image.")
    if secret and not text:
        raise typer.BadParameter("--secret is for the text of --append.")
    if dry_run and not (text or image or no_image):
        raise typer.BadParameter("--dry-run needs --append, --image or --no-image.")
    if text == "-" and not (text := decode(sys.stdin.buffer.read(), "stdin")[0]).strip():
        raise LoreError("Standard input is empty, so there is nothing to add.")
    with opened(yes, dry_run) as work:
        if text or image or no_image:
            notes.add(work, name, text, image, secret=secret, no_picture=no_image)
        elif work.user.is_present or editor.is_chosen():
            notes.write_by_hand(work, name, editor.open_in_editor)
        else:
            raise LoreError("There is no terminal for an editor. Give --append, or set $EDITOR.")
