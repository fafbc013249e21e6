"""The site's search in Chromium, at 10,000 entities against 1,000: site_search.py.

Each entity has an alias and ten facts. Queries are typed a letter at a time: names, names with a
letter missing, and words that nearly every fact holds.
"""

import random
import statistics
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from make_wiki import CATEGORIES, WORDS, word

sys.path.append(str(Path(__file__).parents[1]))
from pages.browser import start

SIZES = (1_000, 10_000)
TIMED = """
const [pages, queries] = arguments;
const began = performance.now();
return new Promise((done) => {
  const index = new SearchIndex(pages, () => done([named, queries.flatMap(typed)]));
  const named = performance.now() - began;
  const typed = (query) => [...query].map((_, at) => {
    const before = performance.now();
    index.search(query.slice(0, at + 1), 30);
    return performance.now() - before;
  });
});
"""


def page(rng):
    name = f"{word(rng)} {word(rng)}"
    texts = [[f"{name} {' '.join(rng.choices(WORDS, k=14))}.", "f", ""] for _ in range(10)]
    named = {"name": name, "category": rng.choice(CATEGORIES), "aliases": [word(rng)]}
    return named | {"blurb": texts[0][0], "texts": texts}


def main(folder):
    assets = files("auto_lorebook.pages.site") / "assets"
    scripts = "".join(
        (assets / name).read_text("utf-8") for name in ("match.js", "search-index.js")
    )
    (folder / "index.html").write_text(f"<meta charset=utf-8><script>{scripts}</script>", "utf-8")
    rng, medians = random.Random(1), []
    with start() as driver:
        driver.set_script_timeout(300)
        for size in SIZES:
            pages = [page(rng) for _ in range(size)]
            names = [found["name"] for found in rng.sample(pages, 6)]
            queries = [*names[:3], *(n[:3] + n[4:] for n in names[3:]), "the silver crown"]
            driver.get((folder / "index.html").as_uri())
            named, keys = driver.execute_script(TIMED, pages, queries)
            medians.append(statistics.median(keys))
            print(
                f"{size:,}: names are ready in {named:.0f} ms; "
                f"a key takes {medians[-1]:.0f} ms, and at worst {max(keys):.0f} ms"
            )
    print(f"A key at 10,000 over a key at 1,000: {medians[1] / medians[0]:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
