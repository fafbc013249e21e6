import pytest
from model_server import error
from support import Terminal, built_once, cli

PLAY = """\
GM: You reach the ferry at dusk, and Maren Vale waves you aboard.
ANNA: Can I roll insight?
GM: Maren Vale tells you that Corvin stole the harbour bell last winter.
GM: The password of the cellar door is marzipan.
GM: You arrive at Gullwick and meet the harbour watch at the gate.
BEN: We go in.
GM: The watch agrees to hire you for ten silver a day.
"""
READING = """\
## [lines 1-3] The ferry

## [lines 4-5] Landing (gate, watch)

## [lines 6-7] Hired
"""


@pytest.fixture
@built_once
def game(table):
    table.ingest("one", PLAY)
    table.write("sources/one/reading.md", READING)
    for name in ("Maren Vale", "Corvin", "Wren"):
        cli("entities", "new", name)
    cli("sources", "set", "one", "--speaker", "ANNA=Anna:Wren")
    cli("timeline", "add", "Crossing", "--date", "1492", "--text", "You reach the dock at dawn.")
    return table


def scenes(*flags):
    return cli("scenes", "--json", *flags).json


def account(*flags):
    return cli("timeline", "--json", *flags).json[0]["text"]


def test_segments_are_offered_and_a_gap_is_refused(game):
    offered = cli("scenes", "add", "one", code=1)
    assert "2  lines 4-5  Landing" in offered.out and "--segments" in offered.err
    assert "segment 2 is left out" in cli("scenes", "add", "one", "--segments", "1,3", code=1).err
    assert "lines 1-7" in cli("scenes", "add", "one", "--lines", "50-60", code=1).err
    assert scenes() == []
    cli("scenes", "add", "one", "--segments", "2-3", "--later")
    [scene] = scenes()
    assert (scene["name"], scene["locator"], scene["summary"]) == ("Landing", "lines 4-7", None)
    assert "already" in cli("scenes", "add", "one", "--lines", "4-7", code=1).err


def test_a_summary_is_no_canon_until_it_is_approved(game):
    cli("scenes", "add", "one", "--segments", "1")
    assert [(s["summary"], s["awaits_review"]) for s in scenes()] == [(None, True)]
    assert "--yes" in cli("scenes", "summarise", code=1).err
    cli("scenes", "summarise", "--yes")
    [scene] = scenes()
    assert scene["summary"].startswith("You reach the ferry at dusk")
    assert "insight" not in scene["summary"] and not scene["awaits_review"]
    assert scene["present"] == ["characters/maren-vale", "characters/wren"]
    assert scene["mentioned"] == ["characters/corvin"]
    assert "With: [Maren Vale](../characters/maren-vale.md)" in game.text("events/crossing.md")


def test_an_edit_by_keyboard_is_still_there_next_time(game):
    screen = Terminal("scenes", "add", "one").sees("Segments, such as").press("1\r", "rewrite")
    screen.press("w", "Drafted again").press("e2\x15They crossed.\r", "They crossed.")
    screen.press("e3\x15Nobody\r", "No entity").press("e3\x15Wren\r", "Present: Wren\n")
    assert screen.press("q").ends() == 0 and scenes()[0]["summary"] is None
    assert Terminal("review").sees("They crossed.").press("aq").ends() == 0
    assert (scenes()[0]["summary"], scenes()[0]["present"]) == (
        "They crossed.",
        ["characters/wren"],
    )


def test_compiling_shows_a_word_diff_and_completes_the_event(game):
    cli("scenes", "add", "one", "--lines", "1", "--summary", "You reach the ferry at dusk.")
    cli("scenes", "add", "one", "--lines", "5", "--later", "--name", "Gate")
    asked = cli("timeline", "compile", "Crossing", code=1)
    assert asked.out == "You reach the [-dock-] {+ferry+} at [-dawn.-] {+dusk.+}\n"
    assert 'Skipped the scene "Gate"' in asked.err and account() == "You reach the dock at dawn."
    cli("scenes", "edit", "Gate", "--summary", "The watch let you in.")
    cli("timeline", "compile", "Crossing", "--yes")
    assert account() == "You reach the ferry at dusk. The watch let you in."
    assert game.yaml("events/crossing.yaml")["completed"] is True
    assert cli("search", "let you in", "--kind", "fact", "--json").json[0]["entity"] == "Crossing"
    before = game.files()
    cli("timeline", "compile", "Crossing", "--yes")
    assert game.files() == before
    cli("check")


def test_compiling_by_keyboard(game):
    cli("scenes", "add", "one", "--lines", "1", "--summary", "You reach the ferry.")
    screen = Terminal("timeline", "compile", "Crossing").sees("approve")
    screen.press("e", "Paragraph 1").press(" It rains.\r", "rains.+}").press("aq")
    assert screen.ends() == 0 and account() == "You reach the ferry. It rains."


def test_a_secret_leaves_summaries_whether_it_is_marked_before_or_after(game):
    cli("scenes", "add", "one", "--segments", "2", "--yes")
    cli("timeline", "compile", "Crossing", "--yes")
    assert "marzipan" in cli("scenes", "recap", "one").out
    said = "The password of the cellar door is marzipan."
    cited = f"source_id: one, locator: line 4, raw_transcript_span: {said}"
    game.write("items/door.yaml", f"entity: Portal\nfacts: [{{text: Hush, secret: true, {cited}}}]")
    recap = cli("scenes", "recap", "one").out
    assert "harbour watch" in recap and "marzipan" not in recap + account("--as", "players")
    assert "marzipan" in cli("scenes", "recap", "one", "--as", "gm").out
    cli("scenes", "summarise", "Landing", "--yes")
    assert "marzipan" not in scenes()[0]["summary"]


def test_a_secret_scene_stays_secret_in_the_account_even_once_deleted(game):
    cli("scenes", "add", "one", "--lines", "4", "--summary", "A word was given.", "--name", "Word")
    cli("timeline", "compile", "Crossing", "--yes")
    cli("scenes", "edit", "Word", "--secret")
    cli("sources", "set", "one", "--shared")
    assert cli("search", "marzipan", "--as", "players", "--json").json == []
    cli("scenes", "delete", "Word", "--yes")
    assert (account(), account("--as", "players"), scenes()) == ("A word was given.", "", [])


@pytest.mark.parametrize("mark", ["secret: true", "visibility: hidden"])
@pytest.mark.parametrize("change", ["edit Word --event Crossing", "delete Word"])
def test_a_secret_events_scene_is_not_revealed_by_leaving_it(game, mark, change):
    scene = "{id: s-1, name: Word, source_id: one, locator: line 4}"
    game.write("events/plot.yaml", f"entity: Plot\n{mark}\nscenes: [{scene}]\n")
    game.write("items/key.yaml", "entity: Key\nfacts: [{text: It turns., drawn_from: s-1}]\n")
    cli("scenes", *change.split(), "--yes")
    assert scenes("--as", "players") == []
    assert "turns" not in cli("entities", "show", "Key", "--as", "players").out


def test_a_recap_falls_back_on_what_was_learned(table):
    table.learn()
    assert "Gullwick is built on eleven stone piers." in cli("scenes", "recap", "one").out
    table.ingest("two", "GM: Hello.\nANNA: Hi.\n")
    assert "scenes add" in cli("scenes", "recap", "two", code=1).err


def test_scenes_follow_renames_merges_and_deletions(game):
    people = ["--present", "Wren", "--present", "Corvin", "--mentioned", "Maren Vale"]
    cli("scenes", "add", "one", "--lines", "1", "--summary", "Hello.", *people)
    cli("entities", "rename", "Wren", "Robin", "--no-alias")
    cli("entities", "merge", "Maren Vale", "Robin", "--yes")
    cli("entities", "delete", "Corvin", "--yes")
    cli("timeline", "add", "Voyage")
    cli("entities", "merge", "Crossing", "Voyage", "--yes")
    [scene] = scenes()
    assert (scene["event"], scene["present"]) == ("events/voyage", ["characters/robin"])
    assert scene["mentioned"] == []
    cli("entities", "rename", "Robin", "Robyn", "--slug", "robin")
    assert "[Robyn]" in game.text("events/voyage.md")
    assert "scenes delete" in cli("sources", "remove", "one", "--yes", code=1).err
    cli("check")


def test_a_model_summarises_in_windows_and_may_invent_no_name(game, server):
    game.ingest("long", "".join(f"GM: Wren rows on, stroke {n}.\nANNA: Go.\n" for n in range(500)))
    cli("config", "set", "models.primary_context_window", "6000")
    told = {"summary": "They and Wren rowed.", "name": "Oars", "present": ["Wren", "Ghost"]}
    server.answer = lambda call: told
    cli("scenes", "add", "long", "--lines", "1-1000", "--yes")
    kinds = [call.kind for call in server.calls]
    assert kinds.count("transcript") > 1 and kinds[-1] == "summaries"
    assert all(f"stroke {n}." in "".join(c.user for c in server.calls) for n in range(500))
    assert [(s["name"], s["present"]) for s in scenes()] == [("Oars", ["characters/wren"])]
    server.answer = lambda call: {"summary": "They met Gandalf."}
    assert "Gandalf" in cli("scenes", "summarise", "Oars", "--yes", code=1).err
    assert scenes()[0]["summary"] == "They and Wren rowed."
    server.answer = lambda call: {"summary": "So Wren rowed far."}
    cli("timeline", "compile", "Crossing", "--yes")
    assert account() == "So Wren rowed far."


def test_an_estimate_sends_nothing_and_a_failure_loses_nothing(game, server):
    cli("scenes", "add", "one", "--each", "--later")
    assert "3 calls" in cli("scenes", "summarise", "--estimate").out
    assert server.calls == []
    server.answer = lambda call: error(500) if "ferry at" in call.user else {"summary": "it went"}
    assert "got no summary" in cli("scenes", "summarise", "--yes", code=1).err
    assert [scene["summary"] for scene in scenes()] == [None, "it went", "it went"]


def test_a_changed_scene_reopens_its_event_and_status_names_a_waiting_draft(game):
    cli("scenes", "add", "one", "--lines", "1", "--summary", "Hello.", "--name", "Hail")
    cli("timeline", "compile", "Crossing", "--yes")
    assert "timeline compile crossing" in cli("scenes", "edit", "Hail", "--summary", "Bye.").err
    assert "completed" not in game.yaml("events/crossing.yaml")
    cli("timeline", "compile", "Crossing", code=1)
    assert cli("status", "--json").json["story_drafts"] == [
        "auto-lorebook timeline compile crossing"
    ]
    assert "has scenes" in cli("entities", "rename", "Crossing", "--category", "items", code=1).err
    cli("reject-ingest", "one", "--yes")
    assert (scenes(), account()) == ([], "")


def test_a_later_games_event_stays_back_when_its_text_is_rewritten(game):
    game.ingest("two", PLAY + "GM: Fire!\n", "--date", "2999-01-01")
    cli("scenes", "add", "two", "--lines", "8", "--event", "Fall", "--summary", "Boom.")
    cli("timeline", "set", "Fall", "--text", "The town burns.")
    cli("graph", "add", "Corvin", "Wren", "--type", "killer", "--event", "Fall")
    assert "burns" not in cli("timeline", "--until", "one").out
    assert cli("graph", "--json", "--until", "one").json["edges"] == []


def test_a_scenes_name_cannot_retell_a_secret(game):
    cli("facts", "add", "Corvin", "Corvin killed Maren Vale.", "--secret")
    cli("scenes", "add", "one", "--lines", "1", "--name", "Corvin kills Maren", "--later")
    assert [scene["name"] for scene in scenes("--as", "players")] == ["Scene"]


def test_a_time_after_the_end_is_refused(game):
    game.ingest("timed", "1\n00:00:01,000 --> 00:00:05,000\nWe set out.\n")
    assert "0:00:01-0:00:05" in cli("scenes", "add", "timed", "--at", "1:00-2:00", code=1).err


def test_a_recap_skips_only_the_games_own_recap(game):
    for line, name in enumerate(["Recap: Corvin", "Recapture of the keep", "Hired"], 1):
        cli("scenes", "add", "one", "--lines", line, "--name", name, "--summary", f"Part {line}.")
    assert cli("scenes", "recap", "one", "--json").json["text"] == "Part 2.\n\nPart 3."


def test_plain_review_has_a_model_redo_a_summary_with_a_hint(game, server):
    server.answer = lambda call: {"summary": "it rained" if "weather" in call.user else "it went"}
    cli("scenes", "add", "one", "--segments", "1")
    screen = Terminal("review").sees("it went").press("w", "A hint").press("weather\r", "it rained")
    assert screen.press("aq").ends() == 0
    assert scenes()[0]["summary"] == "it rained"


def test_a_scene_of_a_games_own_event_names_the_game_once(table):
    table.learn()
    title = table.yaml("sources/one/info.yaml")["title"]
    for event, place in ((title, title), ("Dusk", f"Dusk, {title}")):
        scene = "{name: Piers, source_id: one, locator: line 1}"
        table.write("events/game.yaml", f"entity: {event}\nscenes: [{scene}]\n")
        assert cli("scenes", "show", "Piers").out.startswith(f"Piers  {place}, line 1\n")
