"""`export site` at 1,000 entities against 100, as a ratio within one run: site_cost.py [FOLDER].

It is timed inside this process, since start-up would flatter the ratio. A folder, if given, keeps
the wikis and their sites.
"""

import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from make_wiki import make_wiki

from auto_lorebook.pages.site.export import export_site
from auto_lorebook.wiki.view.canon import Canon, make_view
from auto_lorebook.wiki.wiki import Wiki, start_wiki

SIZES = (100, 1_000)
RUNS = 5
TARGET = 12
CIRCLE = 25


def weave(root):
    """Ties each entity mostly to its own circle, and sometimes to one of a few hubs."""
    rng, paths = random.Random(2), sorted(root.glob("*/*.yaml"))
    rng.shuffle(paths)
    names = [path.stem.replace("-", " ").title() for path in paths]
    for at, path in enumerate(paths):
        circle = names[at - at % CIRCLE :][:CIRCLE]
        friend, *others = rng.choices(circle, [1 / (n + 1) for n in range(len(circle))], k=3)
        others += rng.choices(names[::CIRCLE], k=int(rng.random() < 0.2))
        facts = [f"- text: {names[at]} once met {other}.\n" for other in others]
        facts.append(f"- text: They are sworn.\n  relation: {{to: {friend}, type: ally}}\n")
        facts.append("- text: Something is kept back.\n  secret: true\n")
        date = f"date: {1400 + at // 12}-{1 + at % 12}\n" if path.parent.name == "events" else ""
        path.write_text(path.read_text("utf-8") + "".join(facts) + date, "utf-8")


def timed(root):
    site = root.with_name(f"{root.name}-site")
    shutil.rmtree(site, ignore_errors=True)
    began = time.perf_counter()
    with Wiki(root) as wiki:
        export_site(Canon(wiki, make_view(wiki, "players")), site)
    return time.perf_counter() - began


def main(folder):
    roots = [folder / f"w{size}" for size in SIZES]
    for size, root in zip(SIZES, roots, strict=True):
        if not root.exists():
            make_wiki(root, size)
            weave(root)
            start_wiki(root)
    # Alternating the two keeps a change in the machine's load from favouring either.
    few, many = map(min, zip(*([timed(root) for root in roots] for _ in range(RUNS)), strict=True))
    missed = "" if many / few <= TARGET else "  MISSED"
    print(f"{few:.2f} s at 100, {many:.2f} s at 1,000: {many / few:.1f} (at most {TARGET}){missed}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
