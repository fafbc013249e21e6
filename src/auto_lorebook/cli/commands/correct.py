"""`correct`: one fix for a misheard name."""

from typing import Annotated

import typer

from auto_lorebook.cli.asking import agrees, has_terminal
from auto_lorebook.cli.changing import apply
from auto_lorebook.cli.opening import opened, suggestion
from auto_lorebook.cli.options import DryRun, Yes, argument, new_app
from auto_lorebook.cli.output import say
from auto_lorebook.curation.correct import Affected, NameFix
from auto_lorebook.lore.wording import counted

app = new_app()


@app.command()
def correct(
    ctx: typer.Context,
    wrong: Annotated[str, argument("WRONG", "The name as it was misheard.")],
    right: Annotated[str, argument("RIGHT", "The name as it should be.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Fix a misheard name in pending proposals and in every later source.

    It offers to mend the canon too, and names other spellings that sound alike. --yes mends the
    canon, but takes no sound-alike. Sources and quotes are never changed.

    Example: auto-lorebook correct "Marrow Vail" "Maren Vale"
    """
    asking = has_terminal() and not yes and not dry_run
    with opened(ctx) as wiki:
        wrongs = [wrong]
        for spelling, times in NameFix(wiki, wrongs, right).sound_alikes():
            often = "once" if times == 1 else f"{times:,} times"
            heard = f'The sources also say "{spelling}" {often}.'
            if not asking:
                say(f"{heard} If that is wrong too: {suggestion(ctx, 'correct', spelling, right)}")
            elif agrees(f"{heard} Is that {right} too?"):
                wrongs.append(spelling)
        fix = NameFix(wiki, wrongs, right)
        draft = wiki.draft(f"Correct {wrong} to {right}")
        if affected := fix.affected():
            _describe(fix, affected)
            if yes or dry_run or (asking and agrees("Mend these too?", default=True)):
                fix.mend_canon(draft, affected)
            elif not asking:
                say("These are left as they are. To mend them, run this again with --yes.")
        if mended := fix.remember(draft):
            say(f"{counted(mended, 'pending proposal')} had it.")
        apply(wiki, draft.change(), dry_run, yes)


def _describe(fix: NameFix, affected: Affected) -> None:
    say("The canon has it too:")
    for entity in affected.names:
        other = fix.namesake(entity)
        fate = f"be MERGED into {other}" if other else f"become {fix.mend(entity.name)}"
        say(f"  {entity.id}: the name, so it would {fate}")
    for entity_id in affected.summaries:
        say(f"  {entity_id}: the summary")
    for entity_id, fact in affected.facts:
        say(f"  {entity_id}: {fact.text}")
