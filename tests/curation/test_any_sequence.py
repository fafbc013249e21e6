"""Whatever is done in whatever order, no fact is lost or doubled and the wiki stays sound."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import Table

from auto_lorebook.curation.check import Checker
from auto_lorebook.curation.entities import rename_entity
from auto_lorebook.curation.facts import edit_fact
from auto_lorebook.curation.history import history, reversal
from auto_lorebook.curation.merge import merge_entities
from auto_lorebook.curation.reject_ingest import reject_ingest
from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.pages.render import outdated_pages, render_stale
from auto_lorebook.review.decisions import Approve
from auto_lorebook.review.session import Session
from auto_lorebook.store.journal import Journal

LINES = ["Gullwick hates Maren Vale.", "Wren robbed the Tidewardens.", "Wren lives in Gullwick."]
picks = st.integers(0, 20)


class Death(BaseException):
    pass


def machine(template):
    class Campaign(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.table = Table(shutil.copytree(template, Path(tempfile.mkdtemp()) / "wiki"))
            self.wiki = self.table.open()
            self.facts = {}  # id: (text, source), as it ought to be
            self.past = []  # the files and the facts from before each change that stands

        def teardown(self):
            self.wiki.index.close()
            shutil.rmtree(self.table.root.parent)

        def yaml(self):
            return {
                path: data for path, data in self.table.files().items() if path.endswith(".yaml")
            }

        def entities(self):
            return [self.wiki.index.entity(listed.id) for listed in self.wiki.index.listing()]

        def change(self, act, facts=None):
            before, last = self.yaml(), self.wiki.last_change
            try:
                act()
            except LoreError:
                assert self.yaml() == before
            if self.wiki.last_change != last:
                self.past.append((before, self.facts))
                self.facts = self.facts if facts is None else facts

        def drafted(self, edit, facts=None):
            def act():
                with self.wiki.changing("Test") as draft:
                    edit(self.wiki, draft)

            self.change(act, facts)

        @rule(pick=picks, dies_at=st.none() | st.none() | st.integers(0, 2))
        def approve_or_crash(self, pick, dies_at):
            if not (pending := self.wiki.pending.everything()):
                return
            proposal = pending[pick % len(pending)]
            session = Session(self.wiki, [proposal])
            if dies_at is None:
                learned = {proposal.id: (proposal.text, proposal.source_id)}
                self.change(lambda: session.decide(Approve()), self.facts | learned)
                return
            before, replace, left = self.yaml(), os.replace, iter(range(dies_at))

            def dying(*paths):
                if next(left, None) is None:
                    raise Death
                replace(*paths)

            with patch("os.replace", dying), patch.object(Journal, "_roll_back"), suppress(Death):
                session.decide(Approve())
            self.wiki.index.close()
            self.wiki = self.table.open()
            assert self.yaml() == before

        @rule(pick=picks)
        def edit(self, pick):
            if held := [OwnedFact(e.id, fact) for e in self.entities() for fact in e.facts]:
                chosen = held[pick % len(held)]
                text = f"{chosen.fact.text} Truly."
                edited = {chosen.fact.id: (text, chosen.fact.source_id)}
                self.drafted(lambda *a: edit_fact(*a, chosen, {"text": text}), self.facts | edited)

        @rule(one=picks, other=picks)
        def merge(self, one, other):
            if found := self.entities():
                pair = found[one % len(found)], found[other % len(found)]
                self.drafted(lambda *args: merge_entities(*args, *pair))

        @rule(
            pick=picks,
            name=st.sampled_from(["Zed", "Wren", "Gullwick", "北京"]),
            move=st.booleans(),
        )
        def rename(self, pick, name, move):
            if found := self.entities():
                entity, category = found[pick % len(found)], "items" if move else None
                self.drafted(lambda *args: rename_entity(*args, entity, name, None, category))

        @rule(source=st.sampled_from(["one", "two"]))
        def reject_an_ingest(self, source):
            left = {key: fact for key, fact in self.facts.items() if fact[1] != source}
            self.drafted(lambda *args: reject_ingest(*args, source), left)

        @rule()
        def undo(self):
            if self.past:
                self.wiki.commit(reversal(self.wiki, None))
                files, self.facts = self.past.pop()
                assert self.yaml() == files
                assert history(self.wiki)[0].entry.undoes

        @invariant()
        def the_canon_is_what_was_decided(self):
            stored = [(f.id, (f.text, f.source_id)) for e in self.entities() for f in e.facts]
            assert sorted(stored) == sorted(self.facts.items())
            render_stale(self.wiki)
            assert [*map(str, Checker(self.wiki).faults() + outdated_pages(self.wiki))] == []

    return Campaign


def test_any_sequence_of_changes_crashes_and_undos(table):
    table.propose()
    names = "- **Wren** (characters)\n- **Gullwick** (locations)\n- **Tidewardens** (factions)\n"
    names += "- **Maren Vale** (characters)\n"
    reading = "## Later\n" + "".join(f"- {line}\n" for line in LINES) + f"## Names\n{names}"
    table.propose("two", "".join(f"GM: {line}\n" for line in LINES), reading)
    shutil.rmtree(table.root / ".wiki-state/history")
    limits = settings(max_examples=int(os.environ.get("SEQUENCES", 20)), stateful_step_count=25)
    run_state_machine_as_test(machine(table.root), settings=limits)
