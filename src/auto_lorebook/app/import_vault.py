"""Brings in a folder of notes, or what has changed in one, and settles who may see it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from auto_lorebook.app.changes import apply
from auto_lorebook.app.import_book import (
    LISTED,
    ImportOptions,
    import_book,
    is_wanted_as_new,
    report,
    tell_changes,
    tell_warnings,
)
from auto_lorebook.app.user import User, stop_unchanged
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.exchange.books.editions import earlier_edition, has_cut_notes
from auto_lorebook.exchange.books.importing import Outcome
from auto_lorebook.exchange.books.stored_books import from_notes
from auto_lorebook.exchange.vaults import vault as vaults
from auto_lorebook.exchange.vaults.audience import BUT_PREP, NONE, UNASKED, Audience
from auto_lorebook.exchange.vaults.editions import Earlier, earlier_import
from auto_lorebook.exchange.vaults.importing import Options, VaultImport, draft_import
from auto_lorebook.exchange.vaults.ledger import whereabouts
from auto_lorebook.exchange.vaults.preview import Row, leftovers, rows
from auto_lorebook.exchange.vaults.vault import Vault
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.wording import counted
from auto_lorebook.store.layout import CONTEXT

# Presents the notes that would arrive, up to a limit if there is one.
ShowRows = Callable[[Sequence[Row], int | None], None]

_MOST_ROWS = 40


def read_vault(user: User, path: Path, encoding: str | None = None) -> Vault | None:
    if path.is_dir() and (path / CONTEXT).exists():
        raise LoreError(
            "That is a wiki. Open it with `auto-lorebook wiki use FOLDER`, or import a pack of it."
        )
    if vault := vaults.read_vault(path, encoding):
        files = vault.files
        user.say(f"{files.title}: {files.label}, {counted(len(vault.notes), 'entry')}.")
        tell_warnings(user, files.warnings, LISTED)
    return vault


def import_vault(
    work: Workspace,
    vault: Vault,
    options: ImportOptions,
    audience: Audience | None = None,
    show_rows: ShowRows | None = None,
) -> dict[str, Any]:
    """Returns a report. With no `audience`, a person is asked, or the last choice holds."""
    wiki, user, label = work.wiki, work.user, vault.files.label
    earlier = earlier_import(wiki, vault, is_sought=options.update)
    if not earlier and (done := _as_facts(work, vault, options, audience)):
        return done
    if options.update and not earlier:
        raise LoreError("No book here has entries in common with it. Leave out --update.")
    is_asked = user.is_present and not (user.yes or work.dry_run)
    is_update = bool(earlier and earlier.ledger.notes)
    may_reveal = audience is not None
    if not audience and is_asked and not is_update and vault.notes:
        audience = _asked(user, vault)
    # To name what players may see is to say that they may see no more.
    first = Audience(usual=NONE if audience and any(audience.places.values()) else UNASKED)
    remembered = earlier.ledger.audience if earlier and is_update else first
    how = Options(remembered.then(audience), options.category, options.overwrite, (), may_reveal)
    job = draft_import(wiki, vault, earlier, how)
    if not job.ledger.notes or (earlier and job.ledger == earlier.ledger):
        known = f"It is in the wiki already, as {job.outcome.source_id}. Nothing was changed."
        _tell_left_out(user, job, LISTED)
        user.say(known if job.ledger.notes else "It has nothing to bring, so nothing was written.")
        unchanged = Outcome(job.outcome.source_id if job.ledger.notes else "")
        return _report(vault, job, []) | report(label, len(vault.notes), unchanged, "unchanged")
    if earlier and options.as_new:
        job, is_update = _beside(work, vault, earlier, how), False
    listed = _preview(work, vault, job, show_rows)
    is_settled = options.update or options.overwrite or may_reveal
    if earlier and is_update and not (is_settled or user.yes or work.dry_run):
        if is_wanted_as_new(user, earlier.title, earlier.source_id):
            job, is_update = _beside(work, vault, earlier, how), False
            listed = rows(vault, job)
    elif is_asked and not user.agrees("Go ahead?", default=True):
        stop_unchanged(user)
    is_diff_shown = bool(is_update and job.outcome.changed and show_rows)
    apply(work, job.draft.change(track=work.track), preview=is_diff_shown)
    result = "updated" if is_update else "imported"
    return _report(vault, job, listed) | report(label, len(vault.notes), job.outcome, result)


def _as_facts(
    work: Workspace, vault: Vault, options: ImportOptions, audience: Audience | None
) -> dict[str, Any] | None:
    """A vault that the first release cut into facts stays so, or its text would show twice."""
    files = vault.files
    if not has_cut_notes(work.wiki):
        return None
    arrival = from_notes(files.notes, files.title, vault.encoding)
    edition = earlier_edition(work.wiki, arrival, is_sought=options.update)
    if not (edition and edition.is_in_use and edition.arrival.is_vault):
        return None
    remedy = (
        f"It came in as facts, and stays so. To bring it in whole, run "
        f"`{work.command('reject-ingest', edition.info.source_id)}` and import it again."
    )
    if audience:
        raise LoreError(f"--players, --show and --hide are not for this vault. {remedy}")
    work.user.say(remedy)
    return import_book(work, arrival, options)


def _beside(work: Workspace, vault: Vault, earlier: Earlier, how: Options) -> VaultImport:
    taken = set(whereabouts(work.wiki, earlier.source_id, earlier.ledger).values())
    return draft_import(work.wiki, vault, None, replace(how, apart=taken))


def _asked(user: User, vault: Vault) -> Audience:
    user.say("Whatever you answer, what looks like prep or is marked secret stays hidden.")
    open_notes = (note for note in vault.notes if Audience().shows(note))
    folders = Counter(note.key.partition("/")[0] for note in open_notes)

    def check(answer: str) -> None:
        if answer.lower() not in ("y", "yes", "n", "no", "f"):
            raise LoreError("Answer y, n or f.")

    answer = user.ask("May players see these notes? [y/N, or f to say by folder]", check=check)
    if (answer or "n").lower() != "f":
        return Audience(usual=BUT_PREP if (answer or "n").lower()[0] == "y" else NONE)
    asked = {f: user.agrees(f"  {f} ({counted(size, 'note')})?") for f, size in folders.items()}
    return Audience(usual=NONE, places={folder: True for folder in asked if asked[folder]})


def _preview(
    work: Workspace, vault: Vault, job: VaultImport, show_rows: ShowRows | None
) -> list[Row]:
    user, most = work.user, None if work.dry_run else LISTED
    tell_warnings(user, [*(w for n in vault.notes for w in n.warnings), *job.outcome.notes], most)
    listed = rows(vault, job)
    if listed and show_rows:
        show_rows(listed, most and _MOST_ROWS)
    # The table has said which entities a new note joins.
    joined = {place.name for place in job.outcome.arrived.values()}
    changed = {name: what for name, what in job.outcome.changed.items() if name not in joined}
    tell_changes(user, replace(job.outcome, changed=changed), most)
    if job.outcome.pictures:
        user.say(f"Copies {counted(len(job.outcome.pictures), 'picture')} to assets/.")
    _tell_left_out(user, job, most)
    for line in leftovers(vault):
        user.say(line)
    shown = sum(not placed.is_hidden for placed in job.ledger.notes.values())
    seen = f"Players would see {shown:,} of its {counted(len(job.ledger.notes), 'note')}"
    if shown and job.ledger.audience.usual == UNASKED:
        user.warn(
            f"{seen}: all but what looks secret, since nobody was asked. Choose with --players, "
            "--show and --hide."
        )
    else:
        user.say(f"{seen}. To change that later, import it again with --show or --hide.")
    return listed


def _tell_left_out(user: User, job: VaultImport, most: int | None) -> None:
    by_reason: dict[str, list[str]] = {}
    for path, reason in sorted(job.outcome.left_out.items()):
        by_reason.setdefault(reason, []).append(path)
    for reason, paths in by_reason.items():
        rest = f" and {len(paths) - most:,} more" if most and paths[most:] else ""
        user.say(f"Left out ({reason}): {', '.join(paths[:most])}{rest}")


def _report(vault: Vault, job: VaultImport, listed: Sequence[Row]) -> dict[str, Any]:
    placed = job.ledger.notes
    notes = [note for note in vault.notes if note.key in placed]
    return {
        "joined": sorted({row.entity_id for row in listed if row.is_joined}),
        "shown": [note.path for note in notes if not placed[note.key].is_hidden],
        "hidden": [note.path for note in notes if placed[note.key].is_hidden],
        "pictures": job.outcome.pictures,
        "left_out": job.outcome.left_out,
    }
