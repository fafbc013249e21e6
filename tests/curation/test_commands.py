import pytest
from support import GAME, READING, Terminal, built_once, cli

MAREN = "characters/maren-vale.yaml"
DOUBLE = """\
# Met at the ferry.
entity: Marrow Vail
summary: A widow.
tags: [ferry]
mood: grim
aliases: [the Ferrywoman]
facts:
  # Check this with Anna.
  - text: She owes forty gold.   # or was it thirty?
    about: [Maren Vale, factions/tidewardens]
"""
BELL = """\
entity: The Bell
facts:
  - id: bell-1
    text: It is rung at dusk.
    about: [characters/maren-vale, Marrow Vail]
    known_to: [Maren Vale]
    relation: {to: characters/marrow-vail, type: owned}
"""


@pytest.fixture
@built_once
def canon(table):
    table.learn()
    table.write("characters/marrow-vail.yaml", DOUBLE)
    table.write("items/bell.yaml", BELL)
    cli("render")
    cli("check")
    return table


@pytest.mark.parametrize(
    "command",
    [
        ["facts", "add", "Gullwick", "It smells of tar.", "--known-to", "Maren Vale"],
        ["facts", "edit", "bell-1", "It is rung at dawn.", "--status", "hearsay", "--about", ""],
        ["facts", "move", "bell", "Maren Vale"],
        ["facts", "retract", "bell-1"],
        ["entities", "new", "Wren"],
        ["entities", "set", "--all", "priority=90", "tags+=coast"],
        ["entities", "rename", "Maren Vale", "Maren Tide", "--category", "concepts"],
        ["entities", "merge", "Marrow Vail", "Maren Vale"],
        ["entities", "merge", "Marrow Vail", "The Bell"],
        ["entities", "delete", "Maren Vale"],
        ["entities", "duplicates", "--dismiss", "Marrow Vail", "Maren Vale"],
        ["correct", "Gullwick", "Gullwyck"],
        ["correct", "Marrow Vail", "Maren Vale"],
        ["reject-ingest", "one"],
    ],
    ids=" ".join,
)
def test_each_change_previews_stays_sound_and_undoes_to_the_byte(canon, command):
    before = canon.files()
    assert cli(*command, "--dry-run").out
    assert canon.files() == before
    cli(*command, "--yes")
    after = canon.files()
    assert after != before
    cli("check")
    cli("undo")
    assert canon.files() == before
    cli("undo", "1")
    assert canon.files() == after


def test_editing_keeps_the_id_the_quote_and_the_first_wording(canon):
    [old] = canon.facts("Gullwick")
    for text in ("Ten piers.", "Nine piers."):
        cli("facts", "edit", old["id"][:7], text)
    assert canon.facts("Gullwick") == [old | {"text": "Nine piers.", "text_source": old["text"]}]


def test_a_merge_loses_nothing(canon):
    cli("entities", "set", "Maren Vale", "summary=The keeper.", "state=missing")
    assert "--yes" in cli("entities", "merge", "Marrow Vail", "Maren Vale", code=1).err
    cli("entities", "merge", "Marrow Vail", "Maren Vale", "--yes")
    maren = cli("entities", "show", "Marrow Vail", "--json").json
    assert maren["aliases"] == ["the Lamp Widow", "Marrow Vail", "the Ferrywoman"]
    assert {"A widow.", "She owes forty gold."} <= set(canon.said("Maren Vale"))
    assert maren["facts"][-1]["about"] == ["factions/tidewardens"]
    text = canon.text(MAREN)
    for kept in ("mood: grim", "ferry", "# Met at", "  # Check this with Anna.\n  - id:"):
        assert kept in text
    assert "forty gold.  # or was it thirty?" in text
    [rung] = canon.facts("The Bell")
    assert (rung["about"], rung["relation"]["to"]) == (["characters/maren-vale"], maren["id"])


def test_merging_a_secret_entity_keeps_its_secrets(canon):
    cli("entities", "set", "Marrow Vail", "secret=true")
    cli("entities", "merge", "Marrow Vail", "Maren Vale", "--yes")
    maren = canon.yaml(MAREN)
    assert [alias.get("secret") for alias in maren["aliases"]] == [None, True, True]
    assert [fact.get("secret") for fact in maren["facts"]] == [None] * 3 + [True] * 2
    assert "summary" not in maren


def test_a_rename_takes_references_and_pending_proposals_along(canon):
    canon.propose("two", "GM: Maren Vale is tall.\nGM: Yes.\n", "- **Maren Vale**: She is tall.\n")
    cli("entities", "rename", "Maren Vale", "Maren Tide", "--no-alias")
    assert canon.facts("The Bell")[0]["known_to"] == ["characters/maren-tide"]
    assert [p["entity_id"] for p in canon.proposals()] == ["characters/maren-tide"]
    assert not canon.has("characters/maren-vale.md")
    assert "merge" in cli("entities", "rename", "Maren Tide", "Marrow Vail", code=1).err
    assert "not safe" in cli("entities", "rename", "Maren Tide", "--slug", "../x", code=1).err


def test_what_was_deleted_or_edited_stands_when_the_source_is_read_again(table):
    table.ingest()
    cli("run", "one", "--yes")
    first, second, *_ = table.facts("Maren Vale")
    cli("facts", "edit", first["id"], "In my words.")
    cli("facts", "retract", second["id"])
    assert "1 fact" in cli("entities", "delete", "Gullwick", "--yes").err
    before = {name: table.said(name) for name in table.names()}
    cli("run", "one", "--again", "--yes")
    assert {name: table.said(name) for name in table.names()} == before


def test_set_filter_sort_and_page(canon):
    def listed(*flags):
        return [entity["entity"] for entity in cli("entities", "list", *flags, "--json").json]

    cli("entities", "set", "Gullwick", "priority=90", "position=2", "keywords=/a,b/i, pier，pier")
    cli("entities", "set", "--search", "silver", "tier=detail", "position=1", "--yes")
    assert canon.yaml("locations/gullwick.yaml")["activation"]["keywords"] == ["/a,b/i", "pier"]
    assert listed("--tier", "core") == ["Gullwick"]
    assert listed("--tag", "FERRY") == listed("--search", "ferrywoman") == ["Marrow Vail"]
    assert listed("--sort", "priority")[::4] == ["Gullwick", "Tidewardens"]
    assert listed("--sort", "position")[:2] == ["Tidewardens", "Gullwick"]
    assert listed("--sort", "changed")[0] == "Tidewardens"
    assert listed("--page", "2", "--per-page", "3", "--reverse") == ["Maren Vale", "Gullwick"]
    cli("entities", "set", "Gullwick", "priority=", "position=", "keywords=")
    assert "activation" not in canon.yaml("locations/gullwick.yaml")


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("priority=1001", "1000"),
        ("prioirty=1", 'Did you mean "priority"'),
        ("state=ded", "deceased"),
        ("date=soon", "YEAR-MONTH"),
        ("name=X", "rename"),
        ("aliases+=Gullwick", "already"),
        (f"summary={'x' * 201}", "200"),
    ],
)
def test_one_bad_value_sets_nothing(canon, assignment, cause):
    before = canon.files()
    assert cause in cli("entities", "set", "Maren Vale", "pinned=true", assignment, code=1).err
    assert canon.files() == before


def test_duplicates_by_spelling_sound_and_alias_and_a_dismissal_outlives_a_rename(canon):
    def pairs():
        found = cli("entities", "duplicates", "--json").json
        return {
            frozenset(id.split("/")[1] for id in (p["duplicate"], p["survivor"])) for p in found
        }

    for slug, name in {"a": "Tide Wardens", "b": "Lamp Widow", "c": "Maren", "d": "Zed"}.items():
        canon.write(
            f"{'factions' if slug == 'a' else 'characters'}/{slug}.yaml", f"entity: {name}\n"
        )
    expected = [("a", "tidewardens"), *((slug, "maren-vale") for slug in ("b", "c", "marrow-vail"))]
    assert pairs() == set(map(frozenset, expected))
    cli("entities", "duplicates", "--dismiss", "Maren", "Maren Vale")
    cli("entities", "rename", "Maren", "--slug", "young-maren")
    assert len(pairs()) == 3


def test_undo_goes_back_step_by_step_and_refuses_to_lose_a_later_edit(canon):
    cli("facts", "add", "Gullwick", "One.")
    cli("facts", "add", "Maren Vale", "Two.")
    cli("facts", "edit", canon.facts("Gullwick")[-1]["id"], "Three.")
    assert "locations/gullwick.yaml" in cli("undo", "3", code=1).err
    cli("undo", "2")
    cli("undo")
    cli("undo")
    assert (len(canon.facts("Gullwick")), len(canon.facts("Maren Vale"))) == (1, 3)
    listed = cli("undo", "--list", "--json").json
    assert [change["undone"] for change in listed[3:7]] == [True, True, True, False]
    assert listed[6]["label"] == "Approve every unflagged proposal"
    assert "points at one" in cli("undo", str(listed[-1]["number"]), code=1).err


def test_a_correction_mends_everything_but_sources_and_quotes(table):
    game, reading = (text.replace("Maren Vale", "Marrow Vail") for text in (GAME, READING))
    first = table.propose("one", f"{game}GM: Marro Vayle waves.\n", reading)[0]
    cli("proposals", "approve", first["id"])
    told = cli("correct", "Marrow Vail", "Maren Vale").err
    assert '"Marro Vayle" once' in told
    assert "--yes" in told
    assert table.names() == ["Marrow Vail"]
    cli("correct", "Marrow Vail", "Maren Vale", "--yes")
    cli("run", "--yes")
    facts = table.facts("Maren Vale")
    assert [fact["text"][:10] for fact in facts] == ["Maren Vale", "Maren Vale", "She keeps "]
    assert all(fact["raw_transcript_span"].startswith("Marrow Vail") for fact in facts[:2])
    assert "Marrow Vail" in table.text("sources/one/transcript.txt")
    table.learn("two", "GM: Marrow Vail is tall.\nGM: Yes.\n", "- Marrow Vail is tall.\n")
    assert table.said("Maren Vale")[-1] == "Maren Vale is tall."
    assert cli("export", "vocabulary").out.split("\n")[:2] == ["Maren Vale", "the Lamp Widow"]


def test_a_name_is_corrected_from_within_review(table):
    table.propose()
    terminal = Terminal("review").first_card().press("f", "misheard")
    terminal.press("\r", "should be").press("\x15Marin Vail\r", "Marin Vail has kept")
    terminal.press("u", "Undone").press("f\r\x15Marin\r", "Corrected").press("Aq").ends()
    assert table.said("Marin")[1].startswith("Marin founded")
    assert table.yaml(".transcription-corrections.yaml")["corrections"] == [
        {"wrong": "Maren Vale", "right": "Marin"}
    ]


@pytest.mark.parametrize(
    ("path", "old", "new", "cause"),
    [
        (
            MAREN,
            "raw_transcript_span: Maren Vale founded",
            "raw_transcript_span: He ate",
            "not in one",
        ),
        (MAREN, "slug: maren-vale", "slug: other", "place makes"),
        (MAREN, "source_id: one", "source_id: lost", "cannot be checked"),
        ("items/bell.yaml", "known_to: [Maren Vale]", "known_to: [Nobody]", 'no entity "Nobody"'),
        ("items/bell.yaml", "known_to: [Maren Vale]", "supersedes: gone", "no fact gone"),
        ("items/bell.yaml", "known_to: [Maren Vale]", "status: rumor", "unknown status"),
        ("items/bell.yaml", "facts:", "aliases: [Ferrywoman]\nfacts:", "has the name"),
        ("items/bell.yaml", "  - id: bell-1", "  - {id: x, text: a}\n  - id: x", None),
        ("items/bell.yaml", "facts:", "<<<<<<< HEAD\nfacts:", "git conflict"),
        ("sources/one/reading.md", "## Names", "<<<<<<< HEAD", "git conflict"),
        ("items/bell.md", "# The Bell", "# Mine", "behind the YAML"),
        (".wiki-context.yaml", "naming_conventions:", "word_lists: 3", "word_lists"),
    ],
)
def test_check_gives_the_file_and_line(canon, path, old, new, cause):
    line = canon.text(path).partition(old)[0].count("\n") + 1 + (cause is None)
    canon.replace(path, old, new)
    before = canon.files()
    faults = cli("check", canon.root, code=1).out.splitlines()
    assert any(f.startswith(f"{path}:{line}: ") and (cause or "x too") in f for f in faults), faults
    assert canon.files() == before


def test_an_earlier_wiki_passes_the_check(v1):
    cli("check", "--no-pages")
    cli("render")
    assert cli("check", "--json").json == []


def test_undo_strands_no_link_and_an_export_overwrites_no_canon(canon):
    cli("entities", "new", "Cy")
    cli("facts", "add", "Gullwick", "He lives here.", "--about", "Cy")
    before = canon.files()
    assert "points at characters/cy" in cli("undo", "2", code=1).err
    assert "wiki's own" in cli("export", "vocabulary", "-o", canon.root / MAREN, code=1).err
    assert canon.files() == before


def test_a_bullet_reworded_after_review_is_set_against_its_fact(table):
    table.learn()
    table.replace("sources/one/reading.md", "on eleven stone piers", "on twelve stone piers")
    cli("run", "--yes")
    assert [p["contradicts"] for p in table.proposals()] == [
        f["id"] for f in table.facts("Gullwick")
    ]


def test_show_says_that_someone_is_dead_or_missing(table):
    for state in ("deceased", "missing", "active"):
        table.write("characters/febrin.yaml", f"entity: Febrin\nstate: {state}\n")
        assert (f"State  {state}" in cli("entities", "show", "Febrin").out) == (state != "active")


def test_many_stale_pages_do_not_bury_another_fault(table):
    for number in range(15):
        table.write(f"items/thing{number}.yaml", f"entity: Thing {number}\n")
    table.write("items/zed.yaml", "entity: Zed\nfacts:\n  - {text: Hm., about: [Nobody]}\n")
    done = cli("check", code=1)
    assert done.out.startswith("items/zed.yaml:3") and done.out.count("behind the YAML") == 10
    assert "7 other pages" in done.err and len(cli("check", "--json", code=1).json) == 18


def test_a_thread_is_no_duplicate_of_what_it_is_named_for(table):
    table.write("items/bell.yaml", "entity: Drowned Bell\n")
    table.write("threads/raise.yaml", "entity: Raise the Drowned Bell\n")
    assert cli("entities", "duplicates", "--json").json == []
    table.write("concepts/raise.yaml", "entity: Raise the Drowned Bell\n")
    pairs = cli("entities", "duplicates", "--json").json
    assert {"threads/raise", "concepts/raise"} in [{p["duplicate"], p["survivor"]} for p in pairs]


def test_an_unreadable_file_does_not_make_faults_of_the_pages_that_tell_of_it(table):
    table.write("items/zed.yaml", "entity: Zed\nfacts:\n  - {text: Hm., status: hearsay}\n")
    cli("render")
    table.write("items/zed.yaml", table.text("items/zed.yaml").replace("hearsay", "rumor"))
    assert [fault["file"] for fault in cli("check", "--json", code=1).json] == ["items/zed.yaml"]


def test_a_transcriber_is_not_told_to_expect_a_threads_title(table):
    table.write("items/bell.yaml", "entity: Drowned Bell\n")
    table.write("threads/who.yaml", "entity: Who rang it?\n")
    assert cli("export", "vocabulary").out == "Drowned Bell\n"
