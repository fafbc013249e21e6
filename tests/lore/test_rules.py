import pytest
from hypothesis import given
from hypothesis import strategies as st

from auto_lorebook.lore.corrections import Corrections
from auto_lorebook.lore.names import NameFinder, name_key, slugify
from auto_lorebook.lore.relation_types import phrase, usual_type
from auto_lorebook.lore.source import SourceInfo, moment_url
from auto_lorebook.lore.transcript import Turn, locator, turns_at
from auto_lorebook.pipeline.bullets import Bullet, parse_bullets
from auto_lorebook.wiki.quotes import Quotes


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Éowa Thrän", "eowa-thran"),
        ("Smoker's Rest", "smokers-rest"),
        ("北京 城", "北京-城"),
        ("Андрей", "андрей"),
        ("../../etc/passwd", "etc-passwd"),
    ],
)
def test_slugs_keep_names_usable(name, slug):
    assert slugify(name) == slug


@given(st.text(st.characters(codec="utf-8"), max_size=300) | st.sampled_from(["CON", "nul", "?"]))
def test_every_slug_is_a_safe_file_name(name):
    slug = slugify(name)
    assert 0 < len(slug.encode()) <= 130
    assert not set(slug) & set('<>:"/\\|?*. \0')
    assert slug not in ("con", "nul")


def test_names_match_whatever_the_case_accents_or_article():
    assert name_key("The Drowned-Bell") == name_key("drowned bell")
    assert name_key("Zoë") == name_key("ZOE\u0308")


def test_mentions_are_whole_words_and_longest_first():
    finder = NameFinder()
    for name in ("Hope", "Hope Island", "北京"):
        finder.add(name, name)
    text = "I hope Hope's boat leaves Hope Island, Hopeless, 在北京住"
    assert [m.target for m in finder.find(text)] == ["Hope", "Hope Island", "北京"]


def test_corrections_touch_whole_words_once():
    fixes = Corrections([("Vale", "Maren Vale"), ("tide wardens", "Tidewardens")])
    once = fixes.apply("Vale's valet met Maren Vale and the Tide  Wardens.")
    assert once == "Maren Vale's valet met Maren Vale and the Tidewardens."
    assert fixes.apply(once) == once


TURNS = [
    Turn("Well, Marrow Vail has kept", start=10.5, end=12.0, line=3),
    Turn("the light for thirty years. Roll.", start=12.0, end=20.0, line=7),
    Turn("Gullwick is built on, uh, eleven stone piers.", start=20.0, end=25.0, line=11),
]


def test_a_locator_leads_back_to_its_turns():
    assert locator(TURNS[:2]) == "0:00:10-0:00:20"
    assert turns_at(TURNS, "0:00:10-0:00:20") == turns_at(TURNS, "lines 3-7") == range(2)
    assert not turns_at(TURNS, "page 3")


@pytest.mark.parametrize(
    ("quote", "found", "match"),
    [
        ("Maren Vale has kept the light", "Marrow Vail has kept the light", "exact"),
        ("THE LIGHT, for thirty years", "the light for thirty years.", "exact"),
        ("Gullwick is built on eleven stone piers", TURNS[2].text, "close"),
    ],
)
@pytest.mark.parametrize("near", [range(0), range(1), range(90, 91)])
def test_a_quote_comes_back_in_the_sources_own_words(quote, found, match, near):
    hit = Quotes(TURNS, Corrections([("Marrow Vail", "Maren Vale")])).find(quote, near)
    assert (hit.text, hit.match) == (found, match)


def test_words_that_were_never_said_are_not_found():
    assert Quotes(TURNS).find("The dragon sleeps under the hill", range(1)) is None


lines = st.text("ab *_[]()\\:<>#-1.!", min_size=1, max_size=14).map(lambda s: " ".join(s.split()))


@given(lines.filter(bool), lines, st.sampled_from([None, "line 4", "0:01:00-0:01:05"]))
def test_a_bullet_reads_back_as_it_was_written(text, subject, place):
    bullet = Bullet(text, subject, ("hearsay",) if subject else (), place)
    assert parse_bullets(bullet.markdown()) == [bullet]


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("https://www.youtube.com/watch?v=abc&t=9", "https://www.youtube.com/watch?v=abc&t=65s"),
        ("https://example.org/a.mp3", "https://example.org/a.mp3#t=65"),
        ("javascript:alert(1)", None),
    ],
)
def test_links_open_at_the_moment(url, link):
    assert moment_url(SourceInfo(source_url=url), "0:01:05-0:01:09") == link


@pytest.mark.parametrize(
    ("typed", "usual", "forward", "back"),
    [
        ("Located", "located in", "in", "contains"),
        ("is located at", "located in", "in", "contains"),
        ("member_of", "member", "member of", "members"),
        ("a daughter of", "daughter", "daughter of", "daughter"),
        ("princess", "princess", "princess of", "princess"),
        ("distrusts", "distrusts", "distrusts", "distrusts them"),
        ("owned by", "owned by", "owned by", "owned by them"),
    ],
)
def test_a_type_of_relation_has_one_form_and_reads_from_either_end(typed, usual, forward, back):
    assert usual_type(typed) == usual
    assert (phrase(typed, outgoing=True), phrase(typed, outgoing=False)) == (forward, back)
