"""Players' questions against search and context: questions.py [--vectors] [--misses] [FOLDER].

A folder, if given, keeps the wiki of three games and its vectors for the next run. For another
wiki, give --wiki and --questions. The columns are as in questions.tsv.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from games_wiki import build

from auto_lorebook.providers.embeddings import LocalEmbedder
from auto_lorebook.recall.context import ContextOptions, gather_context
from auto_lorebook.recall.search import search
from auto_lorebook.recall.semantic import Semantic
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki

SMALL_TALK, PLAY = "small talk", "play"
TOP = 5


class Question(NamedTuple):
    kind: str
    text: str
    facts: list[str]
    entities: list[str]


class Outcome(NamedTuple):
    question: Question
    in_search: bool
    in_context: bool
    tokens: int


def read_questions(path):
    lines = path.read_text("utf-8").splitlines()
    rows = ([*line.split("\t"), "", ""] for line in lines if line and not line.startswith("#"))
    return [Question(row[0], row[1], row[2].split(), row[3].split()) for row in rows]


def answers(hit, question):
    if hit.kind == "entity":
        return hit.entity_id in question.entities
    return hit.kind == "fact" and hit.fact.id in question.facts


def ask(canon, question, semantic):
    held = {key: canon.fact_with_id(key) for key in question.facts}
    unknown = [key for key, fact in held.items() if fact is None]
    unknown += [key for key in question.entities if not canon.shows(key)]
    if unknown:
        raise SystemExit(f"{question.text!r}: the wiki has no {', '.join(unknown)}")
    results = search(canon, question.text, semantic=semantic)
    options = ContextOptions(semantic=lambda _: semantic)
    context = gather_context({"wiki": canon}, [question.text], options)
    if semantic and "vectors" not in results.signals:
        raise SystemExit(" ".join(results.notes))
    return Outcome(
        question,
        any(answers(hit, question) for hit in results.hits[:TOP]),
        any(found.fact.text in context.text for found in held.values()),
        context.tokens,
    )


def score(folder, questions, *, vectors=False):
    with Wiki(folder) as wiki:
        canon = Canon(wiki)
        semantic = Semantic(canon, LocalEmbedder(None)) if vectors else None
        return [ask(canon, question, semantic) for question in questions]


def report(outcomes):
    groups = {}
    for outcome in outcomes:
        groups.setdefault(outcome.question.kind, []).append(outcome)
    apart = {kind: groups.pop(kind, []) for kind in (PLAY, SMALL_TALK)}
    overall = [outcome for group in groups.values() for outcome in group]
    for kind, group in (groups | {"overall": overall} | apart).items():
        if not group:
            continue
        tokens = [outcome.tokens for outcome in group]
        figures = (
            f"largest {max(tokens)} tokens"
            if kind == SMALL_TALK
            else f"search {mean(o.in_search for o in group):.0%}, "
            f"context {mean(o.in_context for o in group):.0%}"
        )
        print(f"{kind} ({len(group)}): {figures}, mean {mean(tokens):.0f} tokens")


def list_misses(outcomes):
    for question, in_search, in_context, tokens in outcomes:
        missed = [name for name, hit in (("search", in_search), ("context", in_context)) if not hit]
        if question.kind == SMALL_TALK:
            if tokens:
                print(f"{question.kind}, {tokens} tokens: {question.text}")
        elif missed:
            print(f"{question.kind}, {' and '.join(missed)}: {question.text}", *question.facts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", action="store_true")
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--questions", type=Path, default=Path(__file__).with_suffix(".tsv"))
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--wiki", type=Path)
    where.add_argument("folder", nargs="?", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.wiki or args.folder or Path(scratch)
        if not args.wiki and not (folder / ".wiki-context.yaml").exists():
            build(folder)
        outcomes = score(folder, read_questions(args.questions), vectors=args.vectors)
    if args.misses:
        list_misses(outcomes)
    report(outcomes)
