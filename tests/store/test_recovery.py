"""Whatever a person does to the files after a crash, or during a write, nothing is lost."""

import itertools
import json
import os
import shutil
import zipfile
from contextlib import suppress

import pytest
from support import Table, cli

from auto_lorebook.curation.entities import rename_entity
from auto_lorebook.curation.facts import move_fact
from auto_lorebook.curation.merge import merge_entities
from auto_lorebook.files import atomic
from auto_lorebook.lore.errors import ConflictError
from auto_lorebook.store.journal import Journal
from auto_lorebook.store.stage import Stage

ODO, WREN, OTTO = (f"characters/{slug}.yaml" for slug in ("odo", "wren", "otto"))
KEY = "The key is under the font."
FACTS = {ODO: [KEY, "Odo sings."], WREN: ["Wren rows."]}


class Death(BaseException):
    pass


@pytest.fixture
def pair(table):
    table.write(ODO, f"entity: Odo\nfacts:\n  - {{id: key, text: {KEY}}}\n  - Odo sings.\n")
    table.write(WREN, "entity: Wren\nfacts:\n  - Wren rows.\n")
    return table


def drafted(wiki, edit):
    edit(wiki, draft := wiki.draft("Test"))
    return draft.change()


def move(wiki):
    return drafted(wiki, lambda *a: move_fact(*a, wiki.index.fact("key"), wiki.find("Wren")))


def merge(wiki):
    return drafted(wiki, lambda *a: merge_entities(*a, wiki.find("Odo"), wiki.find("Wren")))


def rename(wiki):
    return drafted(wiki, lambda *a: rename_entity(*a, wiki.find("Odo"), "Otto"))


def unmerge(wiki):
    wiki.commit(merge(wiki))
    return wiki.journal.reversal(wiki.last_change)


def crash(table, make, swaps):
    """Dies after so many files, with no cleaning up. Returns whether there were no more."""
    with table.open() as wiki, pytest.MonkeyPatch.context() as patch, suppress(Death):
        change, real = make(wiki), Stage.swap

        def dying(stage, edits):
            real(stage, edits[:swaps])
            for name in ("rescue", "clear"):
                patch.setattr(Stage, name, lambda *_: None)
            patch.setattr(Journal, "_roll_back", lambda *_: None)
            raise Death

        patch.setattr(Stage, "swap", dying)
        wiki.commit(change)
    return swaps >= len(change.edits)


def canon(table):
    with table.open() as wiki:
        entities = map(wiki.index.entity, (row.id for row in wiki.index.listing()))
        return sorted(fact.text for entity in entities for fact in entity.facts), wiki.notices


def add(text):
    return (text or "entity: New\nfacts:\n") + "  - Typed later.\n"


EDITS = {
    "add": add,
    "comment": lambda text: f"# Typed later.\n{text or 'entity: New'}\n",
    "break": lambda text: f"{text}  - [Typed later.\n",
    "delete": lambda text: None,
    "drop the key": lambda text: text.replace(f"  - {{id: key, text: {KEY}}}\n", "") or None,
}


@pytest.mark.parametrize("make", [move, merge, rename, unmerge])
def test_no_edit_after_any_crash_costs_a_fact(pair, tmp_path, make):
    paths = [ODO, OTTO] if make is rename else [ODO, WREN]
    for swaps in itertools.count():
        crashed = Table(shutil.copytree(pair.root, tmp_path / f"crashed-{swaps}"))
        is_last = crash(crashed, make, swaps)
        shutil.rmtree(crashed.root / ".wiki-state/cache")
        on_disk = {path: crashed.text(path) if crashed.has(path) else "" for path in (*paths, WREN)}
        for path, (name, edit) in itertools.product(paths, EDITS.items()):
            table = Table(shutil.copytree(crashed.root, tmp_path / "edited"))
            (table.root / path).unlink(missing_ok=True)
            if text := edit(on_disk[path]):
                table.write(path, text)
            said, notices = canon(table)
            case = swaps, path, name, said, notices
            assert "interrupted" in notices[0]
            everything = b"".join(table.files().values()).decode()
            assert text is None or "later" not in text or "Typed later." in everything, case
            if (make, swaps, name) != (rename, 2, "drop the key"):  # it was the only copy
                assert all(f in everything for facts in FACTS.values() for f in facts), case
            if name in ("add", "comment"):
                later = ["Typed later."] if name == "add" else []
                assert said == sorted([*FACTS[ODO], *FACTS[WREN], *later]), case
            if make is move and swaps:
                assert KEY in said or KEY in table.text(path), case
            shutil.rmtree(table.root)
        if is_last:
            break


def test_a_fact_reworded_where_it_had_got_to_goes_back_in_its_new_words(pair):
    crash(pair, move, 2)
    pair.replace(WREN, "the font", "the altar")
    assert "was interrupted" in cli("status").err
    assert pair.said("Odo") == ["The key is under the altar.", "Odo sings."]
    assert pair.said("Wren") == ["Wren rows."]


def test_a_new_fact_stays_in_a_file_that_has_been_edited_since(pair):
    def add_one(wiki):
        return drafted(wiki, lambda _, draft: draft.write(WREN, add(pair.text(WREN))))

    crash(pair, add_one, 1)
    pair.replace(WREN, "rows", "sculls")
    assert pair.said("Wren") == ["Wren sculls.", "Typed later."]


def as_first_released(entry):
    """That version kept only the files from before a change."""
    with zipfile.ZipFile(entry) as archive:
        members = {n: archive.read(n) for n in archive.namelist() if not n.endswith(".after")}
    assert set(json.loads(members["manifest.json"])) == {"label", "undoes", "left"}
    with zipfile.ZipFile(entry, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def test_an_earlier_versions_crash_and_history_are_understood(pair):
    crash(pair, move, 1)
    as_first_released(pair.root / ".wiki-state/history/open.zip")
    pair.write(ODO, add(pair.text(ODO)))
    assert pair.said("Odo") == [*FACTS[ODO], "Typed later."]
    cli("entities", "merge", "Odo", "Wren", "--yes")
    cli("facts", "add", "Wren", "Wren swims.")
    for entry in pair.root.glob(".wiki-state/history/*.zip"):
        as_first_released(entry)
    cli("undo", "2")
    assert (len(pair.said("Odo")), pair.said("Wren")) == (3, ["Wren rows.", "Wren swims."])


def save_in_place(path, text):
    path.write_text(text)


def save_by_rename(path, text):
    path.with_name("saving").write_text(text)
    os.replace(path.with_name("saving"), path)  # noqa: PTH105


@pytest.mark.parametrize("can_exchange", [True, False])
@pytest.mark.parametrize("save", [save_in_place, save_by_rename])
@pytest.mark.parametrize(
    ("make", "path"), [(move, ODO), (move, WREN), (merge, ODO), (rename, OTTO)]
)
def test_a_save_at_the_last_moment_is_kept_and_the_write_refused(
    pair, monkeypatch, can_exchange, save, make, path
):
    mine, real, saves = "entity: Saved just now\n", Stage._swap, [path]

    def racing(stage, edit, slot):
        if edit.path in saves:
            save(pair.root / saves.pop(), mine)
        return real(stage, edit, slot)

    monkeypatch.setattr(Stage, "_swap", racing)
    if not can_exchange:
        monkeypatch.setattr(atomic, "_renameat2", lambda: None)
    before = pair.files()
    with pair.open() as wiki, pytest.raises(ConflictError, match=path):
        wiki.commit(make(wiki))
    assert pair.files() == before | {path: mine.encode()}


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be moved")
def test_an_editor_that_holds_the_file_open_loses_nothing_even_if_we_then_die(pair):
    with (pair.root / WREN).open("a") as editor:
        crash(pair, move, 2)
        editor.write("  - Typed later.\n")
    assert pair.said("Wren") == ["Wren rows.", "Typed later."]
    assert pair.said("Odo") == FACTS[ODO]
