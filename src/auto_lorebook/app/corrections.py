"""Fixes a misheard name in pending work and later sources, and if wanted in the canon."""

from auto_lorebook.app.changes import apply
from auto_lorebook.app.user import User
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.correct import Affected, NameFix
from auto_lorebook.lore.wording import counted


def correct_name(work: Workspace, wrong: str, right: str, *, notes: bool = False) -> None:
    wiki, user = work.wiki, work.user
    asking = user.is_present and not user.yes and not work.dry_run
    wrongs = [wrong]
    for spelling, times in NameFix(wiki, wrongs, right).sound_alikes():
        often = "once" if times == 1 else f"{times:,} times"
        heard = f'The sources also say "{spelling}" {often}.'
        if not asking:
            user.say(f"{heard} If that is wrong too: {work.command('correct', spelling, right)}")
        elif user.agrees(f"{heard} Is that {right} too?"):
            wrongs.append(spelling)
    fix = NameFix(wiki, wrongs, right)
    draft = wiki.draft(f"Correct {wrong} to {right}")
    if holders := fix.in_notes():
        heard = f"Your notes on {', '.join(holders)} have it."
        if notes or (asking and user.agrees(f"{heard} Mend those?")):
            fix.mend_notes(draft, holders)
        elif not asking:
            user.say(f"{heard} They are left as you wrote them, unless you add --notes.")
    if affected := fix.affected():
        _describe(user, fix, affected)
        if user.yes or work.dry_run or (asking and user.agrees("Mend these too?", default=True)):
            fix.mend_canon(draft, affected)
        elif not asking:
            user.say("These are left as they are. To mend them, run this again with --yes.")
    if mended := fix.remember(draft):
        user.say(f"{counted(mended, 'pending proposal')} had it.")
    apply(work, draft.change())


def _describe(user: User, fix: NameFix, affected: Affected) -> None:
    user.say("The canon has it too:")
    for entity in affected.names:
        other = fix.namesake(entity)
        fate = f"be MERGED into {other}" if other else f"become {fix.mend(entity.name)}"
        user.say(f"  {entity.id}: the name, so it would {fate}")
    for entity_id in affected.summaries:
        user.say(f"  {entity_id}: the summary")
    for event_id, scene in affected.scenes:
        user.say(f'  {event_id}: the scene "{scene.name}"')
    for entity_id, fact in affected.facts:
        user.say(f"  {entity_id}: {fact.text}")
