import re

import pytest
from support import GAME, READING, Table, cli


def stage(source_id="one"):
    source = next(s for s in cli("status", "--json").json["sources"] if s["source_id"] == source_id)
    return source["stage"], source["next"], source["stale"]


def test_status_follows_each_stage_and_run_resumes(table):
    table.ingest()
    assert stage() == ("ingested", "auto-lorebook read one", None)
    assert "--yes" in cli("run", "one", code=1).err
    assert stage()[0] == "reading"
    assert not table.has("sources/one/reading.md")
    cli("read", "one", "--yes")
    assert stage() == ("read", "auto-lorebook plan one", None)
    cli("plan")
    assert stage() == ("planned", "auto-lorebook extract one", None)
    assert "--yes" in cli("run", code=1).err
    assert stage() == ("review", "auto-lorebook review one", None)
    cli("run", "one", "--yes")
    assert stage() == ("done", None, None)
    assert not table.has(".wiki-state/pending/one")
    assert "Maren Vale" in table.names()


def test_a_source_is_kept_byte_for_byte_and_ingested_once(table, tmp_path):
    data = b"\xef\xbb\xbf1\r\n00:00:01,000 --> 00:00:03,000\r\nGM: Varn fell.\r\n"
    (tmp_path / "a.srt").write_bytes(data)
    source_id = cli("ingest", "a.srt", "--json", "--nature", "notes").json[0]["source_id"]
    assert re.fullmatch(r"srt-[0-9a-f]{10}", source_id)
    assert (table.root / "sources" / source_id / "transcript.en.srt").read_bytes() == data
    turn = cli("sources", "show", source_id, "--json").json["turns"][0]
    assert (turn["speaker"], turn["start"], turn["text"]) == ("GM", 1.0, "Varn fell.")
    before = table.files()
    assert cli("ingest", "a.srt").out.strip() == source_id
    assert table.files() == before
    table.ingest("two")
    assert table.yaml("sources/two/info.yaml")["context"] == {"source_nature": "notes"}


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["gaem.txt"], 1, 'Did you mean "game.txt"'),
        (["game.txt", "empty.txt"], 1, "empty"),
        (["game.txt", "--date", "March"], 2, "YYYY-MM-DD"),
        (["game.txt", "--source-id", "../out"], 2, "cannot be a source id"),
        (["game.txt", "--url", "javascript:x"], 2, "not a link"),
        (["game.txt", "--speaker", "GM"], 2, "LABEL=PERSON"),
    ],
)
def test_bad_input_writes_nothing(table, tmp_path, args, code, cause):
    (tmp_path / "game.txt").write_text(GAME)
    (tmp_path / "empty.txt").write_text("")
    before = table.files()
    assert cause in cli("ingest", *args, code=code).err
    assert table.files() == before


def test_corrections_mend_the_claim_and_never_the_quote(table):
    table.write(
        ".transcription-corrections.yaml", "corrections:\n- {from: gull wick, to: Gullwick}\n"
    )
    table.ingest("one", GAME.replace("Maren Vale", "Marrow Vail").replace("Gullwick", "gull wick"))
    cli("sources", "set", "one", "--correct", "Marrow Vail=Maren Vale")
    cli("run", "one", "--yes")
    fact = next(fact for fact in table.facts("Maren Vale") if "lighthouse" in fact["text"])
    assert "Maren Vale has kept the lighthouse at Gullwick" in fact["text"]
    assert "Marrow Vail has kept the lighthouse at gull wick" in fact["raw_transcript_span"]


def test_stale_stages_are_named_and_mended(table):
    table.propose()
    table.replace("sources/one/reading.md", "She keeps", "Maren Vale keeps")
    assert stage()[1:] == ("auto-lorebook plan one", "the reading changed after it was planned")
    cli("plan", "one")
    assert stage()[1] == "auto-lorebook extract one"
    cli("sources", "set", "one", "--correct", "grey=black")
    assert "corrections" in stage()[2]
    cli("run", "--yes")
    assert "Maren Vale keeps a black cat." in table.said("Maren Vale")


def test_a_decided_claim_is_not_proposed_again(table):
    first, second, *_ = table.propose()
    cli("proposals", "approve", first["id"])
    cli("proposals", "reject", second["id"])
    cli("review", "--yes")
    added = "- The Tidewardens never swim in Gullwick. [line 10]\n\n## Names"
    table.replace("sources/one/reading.md", "\n## Names", added)
    cli("plan")
    cli("extract")
    assert [(p["entity"], p["about"]) for p in table.proposals()] == [("Tidewardens", ["Gullwick"])]


def test_reading_again_keeps_what_a_person_wrote_and_what_they_deleted_stays_gone(table):
    table.ingest()
    cli("read", "one", "--yes")
    path = "sources/one/reading.md"
    deleted = next(line for line in table.text(path).splitlines() if "eleven stone" in line)
    table.replace(path, deleted, "- **Ben**: Ben fears crabs. [line 6]")
    for _ in range(2):
        cli("read", "one", "--again", "--yes")
        assert table.text(path).count("Ben fears crabs") == 1
        assert "eleven stone" not in table.text(path)
        assert "lighthouse" in table.text(path)


def test_a_claim_without_support_is_flagged_and_yes_leaves_it(table):
    table.learn(reading=READING.replace("## Names", "- **Zed**: Zed rules the moon.\n\n## Names"))
    [left] = table.proposals()
    assert (left["entity"], left["quote"]) == ("Zed", None)
    assert left["flags"] == ["Its quote is not in the source."]
    assert "Zed" not in table.names()


def test_a_repeat_becomes_another_citation(table):
    table.learn()
    said = "Gullwick is built on eleven stone piers."
    table.learn("two", f"GM: Again.\nGM: {said}\n", f"- **gullwick**: {said} [line 2]\n")
    [fact] = table.facts("Gullwick")
    assert [citation["source_id"] for citation in fact["also_cited"]] == ["two"]
    assert table.text("locations/gullwick.md").count("eleven stone piers.”") == 2


def test_what_one_character_knew_is_news_when_it_comes_out(table):
    said = "Gullwick is built on eleven stone piers."
    cli("entities", "new", "Wren")
    fact = f"{{text: {said}, known_to: Wren}}"
    table.write("locations/gullwick.yaml", f"entity: Gullwick\nfacts: [{fact}]\n")
    [told] = table.propose("two", f"GM: Again.\nGM: {said}\n", f"- **Gullwick**: {said} [line 2]\n")
    assert told["repeats"] is None and "repeats a secret" in told["flags"][0]
    cli("proposals", "approve", told["id"])
    assert said in cli("entities", "show", "Gullwick", "--as", "players").out


@pytest.mark.parametrize(
    ("at", "reached"),
    [("read", "ingested"), ("plan", "read"), ("extract", "planned"), ("review", "review")],
)
def test_seed_ingest_stops_at_the_stage(table, at, reached):
    assert stage(cli("seed-ingest", "--at", at).out.strip())[0] == reached


def test_the_demo_runs_by_itself_and_leaves_the_active_wiki_alone(table, tmp_path):
    result = cli("demo")
    assert "by itself" in result.err
    assert "What to try next" in result.out
    assert table.names() == []
    demo = Table(tmp_path / "lorebook-demo")
    before = demo.files()
    assert "Corbin Rusk" not in demo.text("index.md")
    assert len([path for path in before if path.startswith("characters/")]) > 10
    assert "offline engine finds" in result.out
    assert "recorded" in result.out and "recorded" in demo.text("sources/demo-session/info.yaml")
    assert "Priya: “What color?” GM: “White." in demo.text("threads/how-did-edric-thole-die.md")
    brief = cli("--wiki", "demo", "brief", "--json").json
    assert (brief["location"], len(brief["threads"]), len(brief["party"])) == ("Candlemere", 3, 3)
    assert cli("--wiki", "demo", "proposals", "list", "--json").json == []
    cli("demo")
    assert demo.files() == before
    assert "has files in it" in cli("demo", table.root, code=1).err


def test_a_real_game_gives_a_wiki_whose_quotes_are_all_in_the_source(table, samples):
    game = samples / "crd3/episodes/C2E004.txt"
    cli("run", game, "--yes")
    before, source = table.files(), game.read_text("utf-8")
    entities = cli("entities", "list", "--json").json
    assert len(entities) >= 5
    assert len({proposal["entity"] for proposal in table.proposals()}) >= 30
    for entity in entities:
        assert table.has(f"{entity['id']}.md")
        for fact in table.yaml(f"{entity['id']}.yaml").get("facts", []):
            assert fact["raw_transcript_span"] in source
    cli("run", game, "--yes")
    assert table.files() == before


def test_a_quote_across_two_speakers_is_one_citation_that_says_who_spoke(table):
    game = "ANNA: What is Gullwick?\nGM: It is a town built on stone piers.\n" + GAME
    table.learn("one", game, "- **Gullwick**: It stands on piers, and is a town. [lines 1-2]\n")
    [fact] = table.facts("Gullwick")
    assert (fact["speaker"], fact["locator"], fact["also_cited"]) == ("ANNA, GM", "lines 1-2", [])
    assert (
        fact["raw_transcript_span"] == "What is Gullwick?\nGM: It is a town built on stone piers."
    )
