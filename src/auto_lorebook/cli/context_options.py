"""The flags that say which lore a conversation is given."""

from typing import Annotated

import typer

from auto_lorebook.cli.options import flag

Budget = Annotated[int, typer.Option(min=0, metavar="TOKENS", help="The most lore to give.")]
Depth = Annotated[int, typer.Option(min=0, metavar="N", help="How many messages back to look.")]
Recursive = Annotated[bool, flag("--recursive", "Let chosen lore fire keywords too.")]
Director = Annotated[bool, flag("--director", "Let a model add entries, in one call.")]
