"""`brief`, and the recap that it opens with."""

import pytest
from support import Terminal, cli
from three_games import RECAP, at, member, told, write

from auto_lorebook import Lorebook


def brief(*flags):
    return cli("brief", "--json", *flags).json


def pairs(rows, key):
    return [(row["entity"], row[key]) for row in rows]


def test_it_says_how_things_stand(played):
    found = brief()
    assert found == brief("--as", "players")
    assert (found["recap"], found["party"]) == (RECAP, ["Bram", "Wren"])
    assert (found["location"], found["within"]) == ("Inn", ["Gullwick", "March"])
    assert pairs(found["absent"], "state") == [("Corvin", "deceased")]
    assert pairs(found["holdings"], "holder") == [("Key", "Wren")]
    assert found["threads"] == cli("threads", "--json").json
    assert pairs(found["threads"], "quiet") == [("Arson", 2), ("Bell", 0)]
    near = [("Oda", "Inn"), ("Pim", "Cellar"), ("Reeve", "Gullwick"), ("Maren", "Lighthouse")]
    assert pairs(found["at_hand"], "location") == near
    assert pairs(found["changes"], "now") == [
        *[("Corvin", "deceased"), ("Skarn", "deceased"), ("Ransom", "done")],
        *[("Gustav", None), ("Key", None)],
    ]
    sheet = cli("brief").out
    assert "- **Company**: Bram (last known at Lighthouse), Wren\n" in sheet
    assert "- **Notable items**: Key (with Wren)\n" in sheet
    assert "- **Bell** (quest): Maren wants the bell. Latest: They found its chamber.\n" in sheet
    assert "- **Arson** (mystery, quiet for 2 games): Someone burned the tent.\n" in sheet
    assert "- **In the game before**: Skarn (deceased)\n" in sheet and "killed Skarn" not in sheet
    from_python = Lorebook.open(played.root).view("gm").brief()
    assert (from_python.text + "\n", from_python.threads[0].quiet) == (sheet, 2)


def test_it_can_be_had_as_of_an_earlier_game(played):
    found = brief("--until", "game-1")
    assert (found["party"], found["location"]) == (["Bram", "Corvin", "Wren"], "Trost")
    assert "Gustav is locked up" in found["recap"]
    assert pairs(found["threads"], "quiet") == [("Arson", 0), ("Ransom", 0)]
    assert found["changes"] == found["holdings"] == []


def test_the_next_town_is_not_at_hand(played):
    cli("party", "at", "Gullwick")
    assert {name for name, _ in pairs(brief()["at_hand"], "id")} == {"Oda", "Pim", "Reeve", "Maren"}


def test_a_party_with_no_place_of_its_own_is_where_most_of_it_is(played):
    write(played, "factions/company", [])
    cli("party", "add", "Maren")
    assert brief()["location"] == "Lighthouse"


def test_places_that_are_in_each_other_do_not_go_round_for_ever(played):
    write(played, "locations/march", [at("It is inside.", 1, "Cellar")])
    assert brief()["within"] == ["Gullwick", "March", "Cellar"]


def test_an_empty_wiki_is_told_how_to_fill_it_and_can_do_without_games(table):
    found = brief()
    assert [found[key] for key in ("recap", "party", "location", "threads")] == [None, [], None, []]
    hints = cli("brief").err
    assert all(words in hints for words in ("run FILE", "party add", "party at", "threads add"))
    cli("party", "add", "Wren", "Bram")
    cli("party", "at", "the coast road")
    cli("threads", "add", "Find a boat")
    cli("entities", "set", "Bram", "state=dead")
    found = brief()
    assert (found["party"], found["location"]) == (["Wren"], "the coast road")
    assert pairs(found["threads"], "quiet") == [("Find a boat", None)]
    assert pairs(found["changes"], "now") == [("Bram", "deceased")]


def test_the_game_master_sees_what_is_secret_marked_and_discord_gets_none_of_it(played):
    cli("facts", "add", "Wren", "She was poisoned.", "--set", "state=dead", "--secret")
    cli("threads", "close", "Arson", "The Reeve did it.", "--secret")
    sheet = cli("brief").out
    assert "Wren (deceased, in secret)" in sheet and "(Secret) The Reeve did it." in sheet
    posted = cli("brief", "--discord").out
    assert "Arson" in posted and ", Wren\n" in posted and "ecret" not in posted


def test_a_big_brief_fits_discord_and_text_stays_text(played):
    for n in range(40):
        step = f"<b>*{n}*</b> @everyone {'🐟 word ' * 30}"
        write(played, f"threads/errand{n}", [told(step, 1 + n % 3)])
    assert len(brief()["threads"]) == 42
    sheet = cli("brief").out
    assert sheet.count("**Errand") == 11 and sheet.count("Errand") == 40
    assert r"\<b\>\*2\*" in sheet and "--all" in cli("brief").err
    assert cli("brief", "--all").out.count("**Errand") == 40
    posted = cli("brief", "--discord").out
    assert (
        len(posted.encode("utf-16-le")) <= 4000 and "Corvin" in posted.partition("What changed")[2]
    )
    write(
        played, "events/third", [told("@everyone " * 900, 3, section="account")], recap_of="game-3"
    )
    for command in (["brief"], ["scenes", "recap"]):
        posted = cli(*command, "--discord").out
        assert len(posted) <= 2000 and "everyone" in posted and "@everyone" not in posted


@pytest.mark.parametrize(
    "closing", [{"secret": True}, {"known_to": ["Wren"]}, {"text": "Mordent put it out."}]
)
def test_a_thread_that_was_closed_out_of_the_players_sight_is_open_to_them(played, closing):
    write(played, "characters/mordent", ["He lurks."], secret=True)
    step = told("It was put out.", 3, sets={"progress": "done"}) | closing
    write(played, "threads/arson", [told("Someone burned the tent.", 1), step])
    assert "Arson" not in dict(pairs(brief()["threads"], "kind"))
    assert "Arson" in dict(pairs(brief("--as", "players")["threads"], "kind"))


def test_a_major_thread_comes_before_livelier_ones(played):
    write(played, "threads/crown", [told("The crown must be found.", 1, importance=3)])
    sheet = cli("brief").out
    assert sheet.index("**Crown**") < sheet.index("**Bell**") < sheet.index("**Arson**")


def test_party_agrees_with_the_brief_on_who_stayed_behind(played):
    write(played, "characters/bram", [member("Bram"), at("Bram stayed.", 2, "Trost")])
    write(played, "events/week", [], scenes=[{"source_id": "game-3", "present": ["Wren"]}])
    assert "Bram (last known at Trost)" in cli("party").out
    assert cli("party").out in cli("brief").out


def test_a_much_travelled_party_is_where_each_view_last_saw_it(played):
    write(played, "locations/lair", ["It is dark."], secret=True)
    wandering = [at(f"They walked {n}.", 1, ("Trost", "March")[n % 2], n) for n in range(12)]
    unseen = [
        at("They crept off.", 3, "Cellar", 91, secret=True),
        at("They may have sailed.", 3, "Lighthouse", 92, status="hearsay"),
        at("They went down.", 3, "locations/lair", 93),
    ]
    write(played, "factions/company", [*unseen, at("They docked.", 2, "Gullwick"), *wandering])
    views = [(), ("--as", "players"), ("--until", "game-1")]
    assert [brief(*view)["location"] for view in views] == ["Lair", "Gullwick", "March"]


def test_a_death_is_news_for_two_games(played):
    write(played, "characters/hob", [told("Hob fell.", 1, sets={"state": "dead"})])
    assert "Hob" in cli("brief", "--until", "game-2").out and "Hob" not in cli("brief").out


def test_those_who_came_up_are_not_said_to_be_near_and_each_has_a_reminder(played):
    write(played, "characters/ida", [told("Ida waved.", 3)], summary="A far-off ferrywoman.")
    write(played, "characters/jon", [told("Jon is a spy.", 3, sets={"role": "spy"}, secret=True)])
    near, met = cli("brief").out.partition("## Who is nearby")[2].split("## Who came up last time")
    assert "- **Inn**: Oda\n" in near and "Ida" not in near
    assert "- **Ida**: A far-off ferrywoman.\n" in met and "- **Jon** (spy, in secret)\n" in met
    assert "spy" not in cli("brief", "--as", "players").out


def test_joining_the_party_by_hand_is_no_part_of_a_recap(played):
    (played.root / "events/third.yaml").unlink()
    cli("party", "add", "Maren")
    assert "Corvin drowned" in brief()["recap"] and "Maren" not in brief()["recap"]


def test_a_terminal_gets_no_asterisks(played):
    screen = Terminal("brief", size=(60, 60))
    assert screen.ends() == 0
    assert "## The party\n- Company: Bram" in screen.text and "*" not in screen.text


def recap(*flags):
    return cli("scenes", "recap", "--json", *flags).json["text"]


def test_a_recap_is_the_approved_one_and_loses_its_middle_first(played):
    played.ingest("unread", "GM: Hello.\nANNA: Hi.\n", "--date", "2026-04-01")
    assert recap() == RECAP
    assert recap("--length", "14") == "They paid the debt. … Corvin drowned. They hid at the inn."


def test_a_model_retells_an_approved_recap_only_to_shorten_it(played, server):
    server.answer = lambda call: {"summary": "You paid. You hid."}
    assert (recap(), server.calls) == (RECAP, [])
    assert recap("--length", "10") == "You paid. You hid."
    assert "10 words" in str(server.calls[0].body)


@pytest.mark.parametrize("marked", ["reading", "scene"])
def test_with_no_recap_it_lists_the_news_and_not_the_opening_recap(played, marked):
    (played.root / "events/third.yaml").unlink()
    write(played, "items/map", [told("Last time they found a map.", 3, 2, importance=3)])
    if marked == "reading":
        played.write("sources/game-3/reading.md", "## [lines 1-3] Recap: Map\n")
    else:
        scene = {"name": "Recap", "source_id": "game-3", "locator": "lines 1-3", "summary": "Map."}
        write(played, "events/week", [], scenes=[scene])
    assert recap().startswith("Corvin drowned.\n\n") and "map" not in recap().lower()
    assert brief()["recap"] == recap()


def test_fragments_give_way_to_what_was_learned_but_written_summaries_do_not(played):
    (played.root / "events/third.yaml").unlink()
    played.write("sources/game-3/t.txt", "GM: He swings the axe and misses you.\nANNA: Phew.\n")
    for summary, is_kept in (("He swings the axe and misses you.", False), ("They fought.", True)):
        write(played, "events/week", [], scenes=[{"source_id": "game-3", "summary": summary}])
        assert (recap() == summary) == is_kept
