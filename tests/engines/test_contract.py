"""What the pipeline may expect of any engine."""

import pytest
from support import cli

from auto_lorebook.engines.llm.engine import LlmEngine
from auto_lorebook.engines.offline.engine import OfflineEngine
from auto_lorebook.engines.protocol import (
    Assignment,
    Candidate,
    Comparison,
    KnownFact,
    PlanAnswers,
    PlanJob,
    UnmatchedName,
    Verdict,
)
from auto_lorebook.lore.claim import Name
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.pipeline.fixtures import load_fixture
from auto_lorebook.providers.cache import ReplyCache
from auto_lorebook.providers.model import Model
from auto_lorebook.providers.server.settings import Server
from auto_lorebook.providers.server.transport import ServerTransport

TURNS = load_fixture("demo")[1].document.turns


@pytest.fixture(params=["offline", "llm"])
def engine(request, server):
    model = Model(ServerTransport(Server(server.url, "m", context_window=4096)), ReplyCache(None))
    return LlmEngine(model) if request.param == "llm" else OfflineEngine()


def claims(findings):
    return [claim for segment in findings.segments for claim in segment.claims]


@pytest.mark.parametrize(
    "turns", [TURNS, [Turn("hm")], [Turn("we wait, and wait. " * 3000), Turn("ok")]], ids=len
)
def test_segments_cover_the_source_in_order(engine, turns):
    segments = engine.read(Assignment(turns)).segments
    assert [n for s in segments for n in range(s.first_turn, s.last_turn + 1)] == [
        *range(len(turns))
    ]
    assert all(segment.title for segment in segments)


def test_claims_quote_their_turns_and_every_name_is_listed(engine):
    findings = engine.read(Assignment(TURNS))
    listed = {name_key(name.name) for name in findings.names}
    assert len(claims(findings)) > 10
    for claim in claims(findings):
        assert claim.quote in " ".join(TURNS[n].text for n in claim.turns)
        assert set(map(name_key, [claim.subject, *claim.about])) <= listed


def test_each_passage_is_one_segment(engine):
    findings = engine.read(Assignment(TURNS, passages=[range(10, 150), range(150, 170)]))
    assert [(s.first_turn, s.last_turn) for s in findings.segments] == [(10, 149), (150, 169)]
    assert all(10 <= claim.first_turn < 170 for claim in claims(findings))


def test_an_ignored_name_is_never_a_subject(engine):
    subject = claims(engine.read(Assignment(TURNS)))[0].subject
    findings = engine.read(Assignment(TURNS, ignored=frozenset([name_key(subject)])))
    assert subject not in [claim.subject for claim in claims(findings)]


def test_what_was_whispered_is_secret(engine):
    turns = [Turn("Maren Vale is the last ringer of the bell.", "GM", secret=True)]
    assert [claim.secret for claim in claims(engine.read(Assignment(turns)))] == [True]


def test_answers_keep_the_order_of_the_questions(engine, server):
    def person(name):
        return Candidate(Name(name=name, category="characters"), [])

    server.queue = [
        {
            "same": [{"name": 2, "candidate": 1}, {"name": 1, "candidate": 7}],
            "findings": [{"claim": "C2", "verdict": "repeats", "other": "F1"}],
        }
    ]
    strangers = [UnmatchedName(person(n), [person("Maren Vale")]) for n in ("Tobin Vale", "Maren")]
    smith, singer = KnownFact("f1", "Ana", "Ana is a smith."), KnownFact("f2", "Zed", "Zed sings.")
    asked = [Comparison("Zed", "Zed is old.", [singer]), Comparison("Ana", smith.text, [smith])]
    answers = engine.plan(PlanJob(strangers, asked))
    assert (answers.same_as, answers.verdicts) == ({1: 0}, [Verdict(1, "repeats", smith)])
    assert engine.plan(PlanJob()) == PlanAnswers()


def test_a_game_becomes_canon_and_a_second_run_changes_nothing(engine, table):
    table.ingest()
    cli("run", "one", "--yes", "--engine", engine.name)
    assert any("lighthouse" in text for text in table.said("Maren Vale"))
    before = table.files()
    cli("run", "one", "--again", "--yes", "--engine", engine.name)
    assert table.files() == before
