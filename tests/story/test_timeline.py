import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli
from three_games import write

from auto_lorebook.lore.calendar import Calendar
from auto_lorebook.lore.entity import WorldDate


def events(*flags):
    return {event["entity"]: event for event in cli("timeline", "--json", *flags).json}


@given(st.dates(max_value=datetime.date(9999, 12, 30)))
def test_the_default_calendar_agrees_with_python(day):
    calendar, following = Calendar(), day + datetime.timedelta(1)
    date = WorldDate(year=day.year, month=day.month, day=day.day)
    assert calendar.after(date).order == (following.year, following.month, following.day)
    assert calendar.parse(calendar.spell(date)) == calendar.parse(str(date)) == date


def test_events_stand_by_date_and_the_last_is_current(table):
    dates = {"Feast": "1492-3-4", "Founding": "-300", "Spring": "March 1492", "War": "-44-03-15"}
    for name, date in dates.items():
        cli("timeline", "add", name, "--date", date)
    cli("timeline", "add", "Legend", "--text", "Nobody knows when.")
    listed = events()
    assert list(listed) == ["Founding", "War", "Spring", "Feast", "Legend"]
    assert [name for name, event in listed.items() if event["current"]] == ["Feast"]
    shown = cli("timeline").out
    assert "15 March -44\n  War\n" in shown and "Feast (current)" in shown
    assert "Undated\n  Legend\n    Nobody knows when." in shown


@pytest.mark.parametrize(
    ("now", "then"),
    [
        ("1900-2-28", "1 March 1900"),
        ("2000-2-28", "29 February 2000"),
        ("-1-12-31", "1 January 0"),
        ("1492-12", "January 1493"),
        ("1492", "1493"),
    ],
)
def test_next_opens_what_follows(table, now, then):
    assert "timeline add" in cli("timeline", "next", code=1).err
    cli("timeline", "add", "Now", "--date", now)
    cli("timeline", "next")
    assert events()[then]["current"]


@pytest.mark.parametrize(
    "months",
    [
        "{Thaw: 40, High Sun: 5}",
        "[{Thaw: 40}, {name: High Sun, days: 5}]",
        "[{name: Thaw, days: 40}, {name: High Sun, days: 4, leap_every: 7}]",
    ],
)
def test_a_setting_has_its_own_months(table, months):
    table.write(".wiki-context.yaml", f"calendar:\n  era: AF\n  months: {months}\n")
    cli("timeline", "add", "Eve", "--date", "5 high sun 14 AF")
    cli("timeline", "next", "New Year")
    assert events()["New Year"]["when"] == "1 Thaw 15 AF"
    assert "from 1 to 40" in cli("timeline", "add", "X", "--date", "15-1-41", code=1).err
    assert "from 1 to 2" in cli("entities", "set", "Eve", "date=15-3", code=1).err
    assert '"Thaw"' in cli("timeline", "add", "X", "--date", "1 Thaww 15", code=1).err


@pytest.mark.parametrize("date", ["1491-2-29", "1492-0", "1492-1-0", "3/4/1492", "soon"])
def test_an_impossible_date_writes_nothing(table, date):
    before = table.files()
    assert "is not a date" in cli("timeline", "add", "X", "--date", date, code=1).err
    assert table.files() == before


def test_check_finds_an_impossible_date_typed_by_hand(table):
    table.write("events/a.yaml", "entity: A\ndate: {year: 3, day: 2}\n")
    table.write("events/b.yaml", "entity: B\n\ndate: 1491-02-29\n")
    found = cli("check", code=1).out
    assert "events/a.yaml:2: a day needs a month" in found
    assert "events/b.yaml:3: February 1491 has no day 29" in found
    assert "mended first" in cli("timeline", "next", code=1).err


@pytest.mark.parametrize(
    "how", [("timeline", "set", "B", "--date="), ("entities", "set", "B", "date=")]
)
def test_an_edit_that_reorders_events_asks_first(table, how):
    for name, year in (("A", 10), ("B", 20), ("C", 30)):
        cli("timeline", "add", name, "--date", year)
    cli(*how[:-1], f"{how[-1]}29")
    refused = cli(*how[:-1], f"{how[-1]}31", code=1).err
    assert "puts B after C; it keeps its place from 10 up to 30" in refused
    assert list(events()) == ["A", "B", "C"]
    cli(*how[:-1], f"{how[-1]}31", "--yes")
    assert list(events()) == ["A", "C", "B"]


def test_the_timeline_labels_a_secret_that_stands_for_an_event(played):
    write(played, "events/plot", [{"text": "The Reeve sold the town.", "secret": True}])
    assert "(Secret) The Reeve sold the town." in cli("timeline").out
