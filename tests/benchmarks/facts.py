"""How many proposals are facts worth keeping: facts.py [--engine offline|llm].

Each game under AUTO_LOREBOOK_SAMPLES that has a list in `crd3/reference/` goes into an empty wiki.
A proposal gives a listed fact if it cites a place near the fact's and shares enough of its words.
"""

import argparse
import json
import re

from entities import games, proposals

NEAR = 6  # lines between the two places
LONGEST = 40  # lines that a proposal may cite
ENOUGH = 0.35  # of the key words of both sentences
SMALL = frozenset(
    "a advanced an and are as at be been but by closed for from had has have he her him his in is"
    " it its not now of on opened or party she that the their them they this to was were which who"
    " whom will with would".split()
)
GROUPS = {
    "All": lambda p: True,
    "Facts": lambda p: p["kind"] == "fact",
    "Unflagged": lambda p: not p["flags"],
    "Unflagged facts": lambda p: p["kind"] == "fact" and not p["flags"],
}


def stems(text):
    said = re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", text.lower()))
    return {word.removesuffix("s")[:4] for word in said if word not in SMALL}


def gives(proposal, fact):
    lines = [int(number) for number in re.findall(r"\d+", proposal["locator"] or "")]
    if not lines or lines[-1] - lines[0] > LONGEST:
        return False
    ours, theirs = stems(proposal["text"]), stems(fact["text"])
    is_alike = len(ours & theirs) >= max(2, ENOUGH * (len(ours) + len(theirs)) / 2)
    return is_alike and any(
        a - NEAR <= lines[-1] and lines[0] <= b + NEAR for a, b in fact["lines"]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=["offline", "llm"], default="offline")
    engine, runs = parser.parse_args().engine, []
    for game in games():
        reference = game.parents[1] / "reference" / f"{game.stem}.facts.json"
        if reference.exists():
            facts = json.loads(reference.read_text("utf-8"))["facts"]
            runs.append((facts, proposals(game.read_text("utf-8"), engine)))
    if not runs:
        parser.error("No game has a list in crd3/reference/.")
    print(f"{'Proposals':<16}{'A game':>8}{'Listed':>8}{'Found':>8}")
    for title, belongs in GROUPS.items():
        chosen = [(facts, list(filter(belongs, made))) for facts, made in runs]
        listed = [any(gives(p, f) for f in facts) for facts, made in chosen for p in made]
        found = [any(gives(p, f) for p in made) for facts, made in chosen for f in facts]
        shares = "".join(f"{sum(hits) / max(len(hits), 1):>8.3f}" for hits in (listed, found))
        print(f"{title:<16}{len(listed) / len(runs):>8.1f}{shares}")


if __name__ == "__main__":
    main()
