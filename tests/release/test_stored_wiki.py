"""What the first release stored opens whole, and what it left unfinished can be finished."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from release.recordings import DATA, lost_values, recorded
from support import Table, cli

BOOK = "book-2481dc1bf6"
CONTENTS = [
    "export json",
    "entities show 'Maren Vale' --json",
    "entities show Tidewardens --json",
    "entities show 'The crossing' --json",
    "sources list --json",
    "sources show game-1 --json",
    "proposals list --json",
    "scenes list --json",
    "memory agents --json",
    "memory list --json",
    "memory list --json --agent 'Maren Vale'",
    "memory list --json --as players --until game-1",
    "config get models.primary --json",
    "config get models.primary_context_window --json",
]
SECRETS = ["zabbit", "qorvax", "deep one", "plonkett", "fibbery", "jubjub", "snorkfest", "wumpet"]


def run(line, **more):
    return cli(*shlex.split(line), **more)


def contents(line):
    """A proposal's flags are left out, as their wording is free to change."""

    def unworded(row):
        return {key: value for key, value in row.items() if key != "flags"}

    return json.loads(run(line).out, object_hook=unworded)


def stored(table):
    """Every file but the generated pages."""
    files = table.files().items()
    kept = ("sources/", ".wiki-state/")
    return {name: data for name, data in files if name.startswith(kept) or name[-3:] != ".md"}


def stages():
    return {source["source_id"]: source["stage"] for source in run("status --json").json["sources"]}


def test_it_opens_whole_and_no_stored_byte_changes(released, home):
    before, names = stored(released), released.files().keys()
    now = {line: contents(line) for line in CONTENTS} | {"stages": stages()}
    assert lost_values(recorded("contents", now), now) == []
    status = run("status --json").json
    assert (status["problems"], len(status["story_drafts"])) == ([], 3)
    assert [source for source in status["sources"] if source["stale"]] == []
    run("render")
    run("check")
    assert stored(released) == before
    assert (home / "config.yaml").read_bytes() == (DATA / "config.yaml").read_bytes()
    # No page of the release is taken for a person's writing, and set aside.
    assert [name for name in released.files().keys() - names if name.count(".") > 1] == []


def test_git_has_kept_its_line_ends(released):
    for path in ("characters/wren.yaml", "sources/game-1/transcript.en.srt"):
        assert released.text(path).count("\r\n") == released.text(path).count("\n") > 0


def test_each_view_shows_the_facts_that_it_showed(released):
    now = {}
    for view in ("--as players", "--as Wren", "--until game-1"):
        seen = run(f"export json {view}")
        now[view] = {e["id"]: [f["text"] for f in e["facts"]] for e in seen.json["entities"]}
        if view.startswith("--as"):
            assert [word for word in SECRETS if word in seen.out.lower()] == []
    assert now == recorded("views", now)


def test_a_generated_summary_is_still_current(released, server):
    released.replace(".wiki-state/prose/items/drowned-bell.yaml", "rings", "clangs")
    (released.root / "items/drowned-bell.md").unlink()
    run("render")
    assert "clangs before a wreck" in released.text("items/drowned-bell.md")
    run("render --prose --yes")
    assert ["Norda smokes eels" in call.user for call in server.calls] == [True]


def test_the_last_change_can_be_undone(released):
    before = stored(released)
    run("undo")
    head = before["characters/norda.yaml"].partition(b"facts:")[0]
    assert stored(released) == before | {"characters/norda.yaml": head}


def test_proposals_can_be_decided(released):
    run("review in-review --yes")
    left = {proposal["text"]: proposal["id"] for proposal in released.proposals("in-review")}
    assert left.keys() == {"Gullwick stands on nine piers.", "Skerrow has a glass tower."}
    run(f"proposals approve {left['Gullwick stands on nine piers.']} --resolve supersedes")
    run(f"proposals reject {left['Skerrow has a glass tower.']}")

    entities = run("export json").json["entities"]
    facts = {fact["text"]: fact for entity in entities for fact in entity["facts"]}
    assert facts["Gullwick is built on eleven stone piers."]["status"] == "disproven"
    assert facts["Oda Brück hums hymns."]["citations"][0]["quote"].endswith("while she rows.")
    assert facts["Oda Brück was born in Skerrow."]["relation"]["to"] == "locations/skerrow"
    assert facts["The Drowned Bell was cast from wumpet bronze."]["secret"]
    repeated = facts["Maren Vale, the Lamp Widow, keeps the lighthouse."]
    assert [cited["source_id"] for cited in repeated["citations"]] == ["game-1", "in-review"]
    assert released.yaml("events/seal-moot.yaml")["date"] == {"year": 1470}
    assert stages()["in-review"] == "done"
    run("check --no-pages")


def test_a_source_at_each_stage_can_be_finished(released):
    run("extract planned")
    run("plan read")
    run("read drafted --yes")
    run("run --yes")
    assert "Gullwick holds a market under the third pier." in released.said("Gullwick")
    assert "The Tidewardens wear coats of grey oilskin." in released.said("Tidewardens")
    assert "Maren Vale has a telescope of brass." in released.said("Maren Vale")
    assert {stages()[source] for source in ("planned", "read", "drafted")} == {"done"}
    assert released.has("sources/stored/reading.md")


def test_drafts_of_the_story_can_be_approved(released):
    run("timeline compile 'The return' --yes")
    assert released.said("The return") == ["On the way home there was gossip, as the draft tells."]
    run("scenes summarise --yes")
    assert run("scenes show Ferry --json").json["summary"] == "Oda Brück rowed, as the draft tells."
    run("graph extend --yes")
    assert run("graph history Wren Gullwick --json").json != []
    assert run("status --json").json["story_drafts"] == []


def test_what_was_decided_stays_decided(released):
    reading = "sources/game-1/reading.md"
    added = "- **Pizza Guy**: He wants a tip. [0:00:08]\n- **Wren**: She rows on. [0:00:09]\n"
    released.replace(reading, "- **Gullwick**: ", f"{added}- **Gullwick**: ")
    run("plan game-1")
    run("extract game-1")
    assert [proposal["text"] for proposal in released.proposals("game-1")] == ["She rows on."]
    proposed = [row["to"] for row in run("graph build --json").json["proposed"]]
    assert "locations/gullwick" in proposed
    assert "characters/norda" not in proposed
    pairs = run("entities duplicates --json").out
    assert ("gulwick" in pairs, "nordah" in pairs) == (True, False)


def test_an_ingest_is_taken_back_without_asking_unless_it_was_edited(released):
    run("reject-ingest game-1", code=1)
    run("reject-ingest in-review", code=1)
    [adjusted] = (p["id"] for p in released.proposals("in-review") if "hymns" in p["text"])
    run(f"proposals reject {adjusted}")
    run("reject-ingest in-review")
    assert "Oda Brück was born in Skerrow." not in released.said("Oda Brück")
    run("reject-ingest game-2 --yes")
    assert released.facts("Maren Vale")[-1]["text"] == "Maren Vale was born in the capital."
    assert released.facts("Maren Vale")[-1]["status"] == "authoritative"


def test_the_book_goes_out_as_it_came_in(released):
    book = json.loads(released.text(f"sources/{BOOK}/book.json"))
    assert run(f"export sillytavern --source {BOOK}").json == book


def test_the_book_takes_a_new_edition(released):
    book = json.loads(released.text(f"sources/{BOOK}/book.json"))
    book["entries"]["1"]["content"] = "Fog is free."
    del book["entries"]["3"]
    Path("customs.json").write_text(json.dumps(book))
    outcome = run("import customs.json --update --json").json
    assert (outcome["result"], outcome["added"], outcome["kept"]) == ("updated", [], {})
    assert released.said("Fog Tax") == ["Fog is free."]
    assert "Old Toll" not in released.names()


@pytest.mark.parametrize("original", [f"{BOOK}/book.json", "notes-3e339f8c9b/notes"])
def test_importing_the_same_again_changes_nothing(released, original):
    before = stored(released)
    outcome = cli("import", DATA / "wiki/sources" / original, "--json").json
    assert (outcome["result"], stored(released)) == ("unchanged", before)


def test_its_vault_stays_facts_until_it_is_rejected(released):
    vault = shutil.copytree(DATA / "wiki/sources/notes-3e339f8c9b/notes", Path("notes"))
    (vault / "Places/Eel Abbey.md").write_text("Eel Abbey floods daily.\n")
    assert run("import notes --update --json").json["changed"] == {"Eel Abbey": ["text"]}
    cli("import", vault / "People/Brother Ansel.md")
    assert [name for name in released.files() if name.endswith(".notes.md")] == []
    assert "reject-ingest" in run("import notes --players none", code=1).err
    run("reject-ingest notes-3e339f8c9b --yes")
    run("import notes")
    assert released.text("locations/eel-abbey.md").count("floods daily") == 1


def test_the_lorepack_gives_the_same_wiki(released, tmp_path):
    run("wiki use ./copy")
    cli("import", DATA / "saltmarch.lorepack", "--yes")
    run("check")
    unpacked = stored(Table(tmp_path / "copy"))
    unpackable = (".wiki-state/pending/", ".wiki-state/memory/.")
    packed = {n: data for n, data in stored(released).items() if not n.startswith(unpackable)}
    assert {name: unpacked.get(name) for name in packed} == packed


def test_drafts_of_the_story_are_proposals_and_deciding_one_keeps_the_others(released):
    drafts = {row["kind"]: row for row in released.proposals() if row["kind"] != "fact"}
    assert [row["entity"] for row in drafts.values()] == ["The return", "The return", "Wren"]
    run(f"proposals reject {drafts.pop('relation')['id']}")
    assert [row for row in released.proposals() if row["kind"] != "fact"] == [*drafts.values()]
    assert run("graph extend --json").json["proposed"] == []


def test_status_counts_the_pages_that_an_upgrade_leaves_behind(released):
    behind = cli("check", "--json", code=1).json
    assert cli("status", "--json").json["stale_pages"] == len(behind) > 20
    cli("render")
    assert cli("status", "--json").json["stale_pages"] == 0


def test_a_page_that_the_release_renders_again_is_not_taken_for_typing(released):
    theirs = released.text(page := "characters/maren-vale.md")
    cli("render")
    released.write(page, theirs + "\nAsk about the oil.\n")
    cli("render")
    assert released.text("characters/maren-vale.notes.md") == "Ask about the oil.\n"
