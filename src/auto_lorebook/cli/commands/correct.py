"""`correct`: one fix for a misheard name."""

from typing import Annotated

from auto_lorebook.app.corrections import correct_name
from auto_lorebook.cli.options import DryRun, Yes, argument, flag, new_app
from auto_lorebook.cli.workspace import opened

app = new_app()


@app.command()
def correct(
    wrong: Annotated[str, argument("WRONG", "The name as it was misheard.")],
    right: Annotated[str, argument("RIGHT", "The name as it should be.")],
    notes: Annotated[bool, flag("--notes", "Mend it in your own notes too.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Fix a misheard name in pending proposals and in every later source.

    It offers to mend the canon too, and names other spellings that sound alike. --yes mends the
    canon, but takes no sound-alike. Sources and quotes are never changed.

    Example: auto-lorebook correct "Marrow Vail" "Maren Vale"
    """
    with opened(yes, dry_run) as work:
        correct_name(work, wrong, right, notes=notes)
