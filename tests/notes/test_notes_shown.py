"""Notes and pictures in every output that shows an entity."""

import io
import json
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import lxml.html
import pytest
from markdown_it import MarkdownIt
from PIL import Image, PngImagePlugin
from support import cli

from auto_lorebook import Lorebook

NOTES = "characters/ysolt.notes.md"
WRITTEN = (Path(__file__).parent / "ysolt.md").read_text("utf-8")
ENTITIES = {
    "characters/ysolt": "entity: Ysolt Brannock\nimage: assets/ysolt final v2.jpg",
    "characters/hob": "entity: Hob Garrity",
    "characters/chandler": "entity: The Pale Chandler\nsecret: true\nimage: assets/mask.png\n"
    "facts: [{text: He wears a mask., known_to: [Hob Garrity]}]",
    "locations/hall": "entity: Tallow Hall",
    "locations/lake": "entity: The Stillglass",
}
RED = (255, 0, 0)  # the colour of each picture that players must not have
SECRETS = [
    *("going blind", "betray", "cursed", "What she did", "third", "GM notes", "bell rings"),
    *("thirty years", "cssclasses", "unmasked", "Photographer", "final v2", "final%20v2"),
    *("lake map", "lake%20map", "mask.png"),
]


def picture(kind, size=(60, 40), colour=(0, 0, 255)):
    """With words in its metadata."""
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[315] = "Photographer"
    text.add_text("Author", "Photographer")
    out = io.BytesIO()
    Image.new("RGB", size, colour).save(out, kind, exif=exif, pnginfo=text, comment="Photographer")
    assert b"Photographer" in out.getvalue()
    return out.getvalue()


@pytest.fixture
def wiki(table):
    for entity_id, text in ENTITIES.items():
        table.write(f"{entity_id}.yaml", f"{text}\n")
    table.write(NOTES, WRITTEN)
    table.write("characters/chandler.notes.md", "He is unmasked.\n\n![[mask.png]]\n")
    table.write(
        "locations/hall.notes.md", "![[Ysolt Brannock]] ![[Tallow Hall]]\n\n![[chandler]]\n"
    )
    table.write("assets/ysolt final v2.jpg", picture("JPEG", (1500, 300)))
    table.write("assets/maps/lake map.png", picture("PNG"))
    table.write("assets/third-lamp.png", picture("PNG", colour=RED))
    table.write("assets/mask.png", picture("PNG", (50, 50), RED))
    return table


def everything(wiki, audience, folder):
    """Every output, as the bytes and names of files."""
    view = ("--as", audience)
    cli("export", "site", "-o", folder / "site", *view)
    cli("export", "markdown", "-o", folder / "handout.md", *view)
    found = {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    entities = Lorebook.open(wiki.root).view(audience).entities()
    commands = [("export", "markdown"), ("export", "json")]
    commands += [("entities", "show", e.id, *flag) for e in entities for flag in ((), ["--json"])]
    for command in commands:
        result = cli(*command, *view)
        found[" ".join(command)] = (result.out + result.err).encode()
    return found | {"python": repr(entities).encode()}


def told(outputs, words):
    return [w for w in words if any(w.encode() in n.encode() + d for n, d in outputs.items())]


def red_pictures(outputs):
    pictures = (Image.open(io.BytesIO(d)) for name, d in outputs.items() if name.endswith(".webp"))
    return sum(image.convert("RGB").getpixel((0, 0))[0] > 200 for image in pictures)


def test_no_output_tells_a_secret_of_notes_or_pictures(wiki, tmp_path):
    whole = everything(wiki, "gm", tmp_path / "out")
    assert set(SECRETS) - set(told(whole, SECRETS)) == {"Photographer", "final%20v2"}
    assert red_pictures(whole) == 4

    # Over the game master's copy, whose pictures must go.
    for audience, hidden in (("Hob Garrity", SECRETS), ("players", [*SECRETS, "handler"])):
        outputs = everything(wiki, audience, tmp_path / "out")
        assert told(outputs, hidden) == [] and not red_pictures(outputs)
    for name in (
        *("site/characters/ysolt-brannock.html", "site/assets/search-data.js", "handout.md"),
        *("export json", "python", "entities show characters/ysolt"),
        "entities show characters/ysolt --json",
    ):
        assert b"Storm candle" in outputs[name], name


def test_until_hides_the_blocks_that_name_what_is_still_to_come(wiki):
    wiki.ingest("one")
    wiki.ingest("two", "GM: The Winter Queen comes.\n")
    queen = "entity: Winter Queen\ncreated_by_ingest: two\nfacts: [{text: Cold., source_id: two}]\n"
    wiki.write("characters/queen.yaml", queen)
    wiki.write(NOTES, "Tall.\n\n- Serves [[queen|her]]\n\n%%The Winter Queen calls.\n\nA spy.%%\n")

    def notes(*view):
        return cli("entities", "show", "ysolt", "--json", *view).json["notes"]

    assert notes("--until", "one") == "Tall.\n\n%%\n\nA spy.%%\n"
    assert notes("--until", "one", "--as", "players") == "Tall.\n"
    assert notes("--until", "two", "--as", "players") == "Tall.\n\n- Serves [[queen|her]]\n"


def test_the_markdown_page_reads_on_github_and_marks_its_secrets(wiki):
    cli("render")
    page = wiki.text("characters/ysolt.md")
    for part in (
        "## Notes\n\nA broad woman",
        "She has run\n[Tallow Hall](../locations/hall.md) since",
        "\\[**Secret:** She is\ngoing blind, and hides it.\\]",
        "\n### Playing her\n",
        "  2. ~~the ferry tolls raised~~ peace",
        "- **Secret:** Will betray",
        "| A map of [the lake](../locations/lake.md) | 2 gp |",
        "> [!WARNING]\n> **Thin ice**",
        "> [!CAUTION]\n> **Secret: What she did**",
        "- [x] Bring back the ledger from the chapel\n- [ ] Find",
        "![Her map of the lake|520](../assets/maps/lake%20map.png)",
    ):
        assert part in page
    assert page.count("ysolt%20final%20v2.jpg") == page.count("# Ysolt Brannock") == 1
    assert wiki.text(NOTES) == WRITTEN


def site_page(tmp_path, *view):
    result = cli("export", "site", "-o", tmp_path / "site", *view)
    page = (tmp_path / "site/characters/ysolt-brannock.html").read_bytes()
    return lxml.html.fromstring(page), result.err


def test_the_site_lays_notes_out_and_scales_pictures(wiki, tmp_path):
    page, _ = site_page(tmp_path)
    assert page.xpath("//*[@class='prose']/h3/text()") == ["Playing her", "Favours"]
    assert [len(table.xpath(".//tr")) for table in page.xpath("//table")] == [2, 4]
    assert [box.checked for box in page.xpath("//li/input")] == [True, False, False]
    assert page.xpath("//a[.='the lake']/@href") == ["../locations/the-stillglass.html"]
    [portrait] = page.xpath("//figure[@class='portrait']/a")
    places = (portrait[0].get("src"), portrait.get("href"))
    sizes = [Image.open(tmp_path / "site/characters" / place).size for place in places]
    assert sizes == [(720, 144), (1500, 300)]
    assert len(page.xpath("//img")) == 2

    page, _ = site_page(tmp_path, "--as", "gm")
    marked = " ".join(part.text_content() for part in page.find_class("withheld"))
    assert "Fears the Pale Chandler" in marked and "cursed" in marked and "taper" not in marked


def test_a_paragraph_that_repeats_the_page_is_shown_once(wiki):
    wiki.write("locations/lake.yaml", "entity: Lake\nsummary: A deep lake.\nfacts: [It froze.]\n")
    wiki.write("locations/lake.notes.md", "A deep *lake*.\n\nIt froze.\n\nIt froze twice.\n")
    shown = cli("entities", "show", "Lake").out
    assert [shown.count(said) for said in ("deep", "It froze.", "twice")] == [1, 1, 1]


def test_markup_stays_inert_and_nothing_is_read_from_a_closed_place(wiki, tmp_path):
    closed = ["../outside.png", ".wiki-state/a.png", ".git/a.png", "sources/one/a.png"]
    for path in closed:
        wiki.write(path, picture("PNG", colour=RED))
    lines = [f"![](../{path}) ![[{path}]]" for path in closed] + ["![[a.png]] ![[link.png]]"]
    lines += [
        f"![]({tmp_path}/outside.png) ![](https://example.org/a.png) ![](//example.org/a.png)",
        "<script>alert(1)</script> <img src=x onerror=alert(1)> <javascript:alert(1)>",
        "[a](javascript:alert(1)) [b]( JaVa&#83;cript:x) ![c](data:image/png;base64,AAAA) [d][r]",
        "[r]: data:text/html,x",
        '[e](https://example.org/"onclick="x \'"><script>\') [[Tallow Hall|<b>]] `<i>`',
        "````<script>\n```\n<script>\n````",
    ]
    wiki.write(NOTES, "\n\n".join(lines))
    wiki.write("characters/ysolt.yaml", "entity: Ysolt Brannock\nimage: ../outside.png\n")
    wiki.write("../diary.md", "Dear diary")
    if sys.platform != "win32":
        (wiki.root / "assets/link.png").symlink_to(tmp_path / "outside.png")
        (wiki.root / "characters/hob.notes.md").symlink_to(tmp_path / "diary.md")
        (wiki.root / "locations/lake.notes.md").symlink_to("../characters/chandler.notes.md")

    outputs = everything(wiki, "players", tmp_path / "out")
    assert not red_pictures(outputs) and not told(outputs, ["Dear diary", "unmasked"])
    cli("render")
    markdown = MarkdownIt("commonmark")
    markdown.validateLink = lambda _: True
    site = lxml.html.fromstring(outputs["site/characters/ysolt-brannock.html"])
    texts = (wiki.text("characters/ysolt.md"), outputs["handout.md"].decode())
    for page in (
        *site.find_class("prose"),
        *(lxml.html.fromstring(markdown.render(t)) for t in texts),
    ):
        assert "<script>alert(1)</script>" in page.text_content()
        assert not page.xpath(".//script | .//img | .//i | .//*[@onclick or @onerror]")
        assert all(to.startswith(("https://", "../", "#")) for to in page.xpath(".//@href"))


def bomb():
    """A small file that claims to be 10,000 pixels square."""
    data = bytearray(picture("PNG"))
    data[16:24] = struct.pack(">II", 10_000, 10_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def test_a_picture_that_cannot_be_shown_costs_only_a_warning(wiki, tmp_path):
    bad = {
        "bomb.png": (bomb(), "too large"),
        "heavy.png": (picture("PNG") + bytes(20_000_000), "too large"),
        "cut.png": (picture("PNG", (400, 400))[:-300], "cannot be read as a picture"),
        "drawn.svg": (b"<svg onload='alert(1)'/>", "cannot be read as a picture"),
    }
    for name, (data, _) in bad.items():
        wiki.write(f"assets/{name}", data)
    wiki.write(NOTES, "Tall. ![[lost.png]]" + "".join(f"![[{name}]]" for name in bad))
    for view in ((), ("--as", "gm")):
        page, warnings = site_page(tmp_path, *view)
        assert view or ("could not be shown" in warnings and "png" not in warnings)
        assert page.find_class("prose")[0].text_content().strip() == "Tall."
    said = " ".join(warnings.split())
    assert all(
        f"{name}: this {'picture is ' * ('large' in why)}{why}" in said
        for name, (_, why) in bad.items()
    )
    assert '"lost.png" is not in the wiki' in said


def test_notes_past_a_limit_are_left_out_with_a_warning(wiki):
    for text, limit in {
        "word " * 50_000: "200 kB",
        "a\n" * 6000: "5,000 lines",
        "a" * 30_000: "20,000 characters",
        "|a" * 900 + "\n" + "|-" * 900 + "\n" + "b\n" * 900: "table cells",
        ">" * 500: "20 deep",
        "*a " * 200 + "b" + " a*" * 200: "20 deep",
    }.items():
        wiki.write(NOTES, text)
        result = cli("entities", "show", "ysolt", "--json")
        assert result.json["notes"] is None
        assert NOTES in result.err and limit in " ".join(result.err.split())


def test_an_entity_without_notes_loads_no_parser(wiki):
    script = (
        "import json, sys; from auto_lorebook.cli.main import main\n"
        "try: main(['entities', 'show', 'The Stillglass'])\n"
        "finally: print(json.dumps(list(sys.modules)))"
    )
    wiki.write(NOTES, "Tall.\n")
    cli("render")
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert not {"markdown_it", "PIL"} & set(json.loads(out.splitlines()[-1]))


def test_a_link_in_notes_is_a_mention_for_those_who_see_it(wiki):
    def mentioned_by(*view):
        return cli("entities", "show", "The Stillglass", "--json", *view).json["mentioned_by"]

    cli("render")
    wiki.write("characters/hob.notes.md", "%%He fears [it](../locations/lake.md).%%\n")
    assert mentioned_by() == ["characters/hob", "characters/ysolt"]
    assert mentioned_by("--as", "players") == ["characters/ysolt"]
    cli("entities", "set", "hob", "tags=old")  # any change brings stale pages up to date
    assert "[Hob Garrity]" in wiki.text("locations/lake.md")
    wiki.write("characters/hob.yaml", "entity: Old Hob\n")
    wiki.write(NOTES, "Tall.\n")
    cli("entities", "set", "hob", "tags=grey")
    assert wiki.text("locations/lake.md").endswith("[Old Hob](../characters/hob.md)\n")
