"""Passage search over all the games in one wiki: retrieval.py [--vectors] [FOLDER].

A folder, if given, keeps the wiki and its vectors for the next run.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from score import Span, first_hit, hit_at, mrr_at

from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pipeline.ingest import Upload, ingest
from auto_lorebook.providers.embeddings import LocalEmbedder
from auto_lorebook.readers.detect import read_document
from auto_lorebook.recall.search import search
from auto_lorebook.recall.semantic import Semantic
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.wiki import Wiki, start_wiki

GAMES = sorted(Path(os.environ["AUTO_LOREBOOK_SAMPLES"], "crd3/episodes").glob("*.txt"))
LINES = {game.stem: game.read_text("utf-8").splitlines() for game in GAMES}


def question_sets():
    summaries = [
        (query["text"], Span(game.stem, query["start"], query["end"]))
        for game in GAMES
        for query in json.loads(game.with_suffix(".gold.json").read_text("utf-8"))["queries"]
    ]
    table = Path(__file__).with_name("paraphrases.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in table if not line.startswith("#"))
    paraphrases = [(text, Span(game, int(a), int(b))) for game, a, b, text in rows if game in LINES]
    return {"summaries": summaries, "paraphrases": paraphrases}


def score(canon, questions, semantic):
    ranks = []
    for text, gold in questions:
        results = search(canon, text, ["passage"], 10, semantic)
        assert not results.notes, results.notes
        found = (hit.passage for hit in results.hits)
        ranks.append(
            first_hit([Span(p.source_id, p.first_line, p.last_line) for p in found], gold, LINES)
        )
    return hit_at(ranks), mrr_at(ranks)


def main(folder, vectors):
    start_wiki(folder)
    with Wiki(folder) as wiki:
        for game in GAMES:
            data = game.read_bytes()
            upload = Upload(game.name, data, read_document(data, game.name))
            ingest(wiki, upload, SourceInfo(source_id=game.stem))
        canon = Canon(wiki)
        signals = {"words": None} | (
            {"vectors": Semantic(canon, LocalEmbedder(None), waits=True)} if vectors else {}
        )
        for name, questions in question_sets().items():
            for signal, semantic in signals.items():
                hit, mrr = score(canon, questions, semantic)
                print(
                    f"{name} ({len(questions)}), {signal}: hit@5 {hit:.3f}, MRR@10 {mrr:.3f}",
                    flush=True,
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", action="store_true")
    parser.add_argument("folder", nargs="?", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.folder or Path(scratch), args.vectors)
