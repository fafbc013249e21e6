"""The one check that every change passes: it shows and hides only what a person asked it to.

What would come out is marked secret in the same change. What would be hidden stops the change,
since no mark can keep a thing public.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from auto_lorebook.files.yaml_read import parse
from auto_lorebook.index.entity_file import parse_entity
from auto_lorebook.lore.change import Asked, Change, Edit
from auto_lorebook.lore.entity import Entity, entity_path
from auto_lorebook.lore.errors import FileError, LoreError
from auto_lorebook.lore.proposal import Proposal
from auto_lorebook.lore.wording import counted, shortened
from auto_lorebook.store.draft import Draft, items
from auto_lorebook.store.layout import PENDING, REMOVED_SECRETS, is_entity_path, notes_owner
from auto_lorebook.wiki.entity_draft import EntityDraft, EntityDrafts
from auto_lorebook.wiki.removed_secrets import RemovedSecrets, remember, removed_secrets
from auto_lorebook.wiki.view.comparison import Comparison, Difference, Kind, Thing
from auto_lorebook.wiki.wiki import Wiki

_MARK = re.compile(rb"secret|known_to|hidden")
_PROPOSAL = re.compile(rf"{re.escape(PENDING)}/[^/.][^/]*/proposals/[^/]+\.yaml")
_LISTED = 3


def checked(wiki: Wiki, change: Change) -> Change:
    """`change`, with whatever marks keep its secrets, and notes that say so."""
    edits = [edit for edit in change.edits if is_entity_path(edit.path)]
    dropped = [e for e in change.edits if e.after is None and _PROPOSAL.fullmatch(e.path)]
    has_notes = any(notes_owner(edit.path) for edit in change.edits)
    if not edits and not dropped and not has_notes:
        return change
    index, folder = wiki.index, wiki.folder
    index.refresh(edit.path for edit in edits)
    is_marked = any(_MARK.search(edit.after or edit.before or b"") for edit in (*edits, *dropped))
    if not (is_marked or has_notes or index.has_secrets() or folder.names(REMOVED_SECRETS)):
        return change
    return _Check(wiki, change).result()


class _Check:
    def __init__(self, wiki: Wiki, change: Change) -> None:
        self._wiki, self._change = wiki, change
        self._index, self._folder = wiki.index, wiki.folder
        self._draft = wiki.draft(change.label)
        self._dropped: list[Proposal] = []
        self._new: dict[str, Entity | None] = {}
        for path, before, after in change.edits:
            if is_entity_path(path) or notes_owner(path) or path.startswith(REMOVED_SECRETS):
                self._draft.write(path, after)
            if is_entity_path(path):
                self._parse(path.removesuffix(".yaml"), after)
            elif after is None and _PROPOSAL.fullmatch(path):
                with suppress(FileError):
                    self._dropped.append(parse(Proposal, before or b"", path))
        self._notes: list[str] = []

    def _parse(self, entity_id: str, data: bytes | None) -> None:
        with suppress(FileError):  # an unreadable file closes every restricted view
            self._new[entity_id] = parse_entity(data, entity_path(entity_id)) if data else None

    def _removed(self, draft: Draft | None) -> RemovedSecrets:
        with suppress(FileError):  # so does this
            return removed_secrets(self._folder, draft)
        return RemovedSecrets()

    def result(self) -> Change:
        comparison, asked = (
            Comparison(self._index, self._removed(None), self._new),
            self._change.asked,
        )
        if Asked.TO_FORGET not in asked:
            self._remember_what_goes(comparison)
        kept: list[Thing] = []
        while True:
            found = comparison.difference(self._new, self._removed(self._draft))
            if not (leaks := self._first_leaks(found)):
                break
            if set(leaks) & set(kept):
                raise LoreError(
                    f"This would show players {_listed(leaks)}, so nothing was changed."
                )
            self._hide(leaks, found)
            kept += leaks
        self._refuse_to_hide(found, kept)
        self._notes += _kept_notes(kept)
        if Asked.TO_REVEAL not in asked:
            self._keep_notes_hidden(comparison)
        return self._with_marks()

    def _keep_notes_hidden(self, comparison: Comparison) -> None:
        noted = set(self._index.with_notes())
        entity_ids, names = comparison.may_uncover(self._new) if noted else (set(), set())
        holders = noted & entity_ids | set(self._index.notes_saying(names))
        if not holders and not any(notes_owner(edit.path) for edit in self._change.edits):
            return
        from auto_lorebook.wiki.notes_check import NotesCheck

        check = NotesCheck(self._wiki, self._change, holders, self._removed(None))
        for path in check.mend(self._draft, self._new, self._removed(self._draft)):
            self._notes.append(
                f"This would have shown players more of {path}, so that is now between "
                "<!-- secret --> marks. To show it, take them out."
            )

    def _remember_what_goes(self, comparison: Comparison) -> None:
        names, facts = comparison.secrets_going(self._new)
        approved = {fact.id for entity in self._new.values() if entity for fact in entity.facts}
        dropped = (proposal for proposal in self._dropped if proposal.fact_id not in approved)
        path = remember(self._draft, names, [*facts, *comparison.secrets_dropped(dropped)])
        what = [f'the name "{name}"' for name in names[:_LISTED]]
        what += [counted(len(facts), "secret")] if facts else []
        if what:
            self._notes.append(
                f"Players still do not see text that gives away {' or '.join(what)}. To let "
                f"them, delete {path}."
            )

    def _first_leaks(self, found: Difference) -> list[Thing]:
        """Hiding one kind of thing may hide the later kinds again, which then need no mark."""
        asked = self._change.asked
        if Asked.TO_REVEAL in asked:
            return []
        leaks = found.revealed + ([] if Asked.TO_TELL_CHARACTERS in asked else list(found.told))
        if Asked.TO_SHOW_A_NAME in asked:
            leaks = [thing for thing in leaks if thing.kind != "entity"]
        by_kind = ([thing for thing in leaks if thing.kind == kind] for kind in get_args(Kind))
        return next(filter(None, by_kind), [])

    def _hide(self, leaks: list[Thing], found: Difference) -> None:
        entities, target = EntityDrafts(self._draft), self._index.spellings().target
        for thing in leaks:
            entity = entities[thing.entity_id]
            _mark(entity, thing)
            if learners := found.told.get(thing):
                knowers = items(entity.fact(thing.key), "known_to")
                stay = [who for who in knowers if target(str(who)) not in learners]
                entity.set_on_fact(thing.key, known_to=stay)
        for entity in entities.values():
            self._parse(entity.id, self._draft.read(entity.path))

    def _refuse_to_hide(self, found: Difference, kept: list[Thing]) -> None:
        hidden = found.hidden
        if hidden and not (Asked.TO_HIDE in self._change.asked or found.adds_a_hidden_entity):
            names = [thing for thing in kept if thing.kind == "entity"]
            cause = f"{_listed(names)} is a secret name, so this" if names else "This"
            raise LoreError(
                f"{cause} would hide from the players {_listed(hidden)}. Nothing was changed. To "
                "hide that, mark it secret first; or else first make public what it would join."
            )
        if others := [
            thing for thing in hidden if thing.kind == "fact" and thing.entity_id not in self._new
        ]:
            self._notes.append(
                f"For naming something hidden, players no longer see {_listed(others)}."
            )
        if found.reworded and Asked.TO_HIDE not in self._change.asked:
            self._notes.append(
                f"Players no longer see {_listed(found.reworded)}, which names something hidden."
            )

    def _with_marks(self) -> Change:
        # Each file must still be as the command read it, not merely as it is now.
        edits = {edit.path: edit for edit in self._change.edits}
        for path in self._draft.paths:
            before = edits[path].before if path in edits else self._folder.read(path)
            edits[path] = Edit(path, before, self._draft.read(path))
        changed = tuple(edit for edit in edits.values() if edit.before != edit.after)
        return replace(self._change, edits=changed, notes=(*self._change.notes, *self._notes))


def _mark(entity: EntityDraft, thing: Thing) -> None:
    match thing.kind:
        case "entity":
            entity.set("secret", True)
        case "alias":
            entity.hide_alias(thing.key)
        case "scene":
            entity.set_on_scene(thing.key, secret=True)
        case _:
            entity.set_on_fact(thing.key, secret=True)


def _listed(things: list[Thing]) -> str:
    shown = [f'"{shortened(thing.words, 60)}"' for thing in things[:_LISTED]]
    return ", ".join(shown) + (f" and {len(things) - _LISTED} more" if things[_LISTED:] else "")


def _kept_notes(kept: list[Thing]) -> list[str]:
    if not kept:
        return []
    first = kept[0]
    remedy = {
        "entity": f"entities set {first.entity_id} secret=false",
        "alias": f"entities rename {first.entity_id} NAME",
        "scene": f"scenes edit {first.key} --no-secret",
    }.get(first.kind, f"facts edit {first.key} --no-secret")
    return [
        f"This would have shown {_listed(kept)}, so that is now marked secret. To show it, use "
        f"`auto-lorebook {remedy}`."
    ]
