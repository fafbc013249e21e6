"""How often flags fire on a model's claims, and on the same claims with one thing made wrong.

Usage: flags.py WIKI...    Each wiki holds a game that a model has read and planned.

The model's claims are taken as true. A wrong name or place is another from the same game, which is
harder to catch than one that the game never uses.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path

from auto_lorebook.lore.figures import figures
from auto_lorebook.pipeline.extract import Extractor
from auto_lorebook.pipeline.plan import Plan
from auto_lorebook.store.layout import SourcePaths
from auto_lorebook.wiki.wiki import Wiki

KINDS = {"characters": "wrong name", "locations": "wrong place"}


def planted(claim, plan, chance):
    """The claim with one name, one place and one figure changed, where it has them."""
    for category, kind in KINDS.items():
        routes = [route for route in plan.entities if route.category == category]
        spellings = [(r, s) for r in routes for s in (r.name, *r.aliases, r.name.split()[0])]
        used = [(r, s) for r, s in spellings if s != "The" and re.search(rf"\b{s}\b", claim.text)]
        others = [route for route in routes if route not in [r for r, _ in used]]
        if used and others:
            old, new = chance.choice(used)[0], chance.choice(others).name
            text = claim.text
            for spelling in sorted((s for r, s in used if r is old), key=len, reverse=True):
                text = re.sub(rf"\b{spelling}\b", new, text)
            subject, *about = (new if n == old.name else n for n in (claim.subject, *claim.about))
            yield kind, claim.model_copy(update={"text": text, "subject": subject, "about": about})
    if stated := figures(claim.text):
        value, written = chance.choice(list(stated.items()))
        wrong = chance.choice([value + 1, value + 3, value * 2, value * 10])
        text = claim.text.replace(written, str(wrong), 1)
        yield "wrong figure", claim.model_copy(update={"text": text})


def tried(folders):
    chance = random.Random(1)
    for folder in folders:
        wiki = Wiki(Path(folder))
        for info in wiki.sources.all()[0]:
            plan = wiki.folder.record(Plan, SourcePaths(info.source_id).plan)
            extractor = Extractor(wiki, info, plan)
            for claim in plan.claims:
                claim.flags, claim.repeats = [], None
                for kind, version in [("true", claim), *planted(claim, plan, chance)]:
                    yield kind, extractor.all([version])[0]


if __name__ == "__main__":
    made, flagged = Counter(), Counter()
    for kind, proposal in tried(sys.argv[1:]):
        for group in [kind] if kind == "true" else [kind, "all that are wrong"]:
            made[group] += 1
            flagged[group] += bool(proposal.flags)
    for kind in sorted(made, reverse=True):
        print(f"{kind:20} {flagged[kind]:4} of {made[kind]:4}  {flagged[kind] / made[kind]:.1%}")
