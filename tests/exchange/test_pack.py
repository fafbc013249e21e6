"""Lorepacks: what goes in, what comes out, and what is refused."""

import hashlib
import json
import os
import stat
import struct
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from model_server import Raw
from support import Table, cli, needs_posix

from auto_lorebook.exchange.packs.reading import looks_like_pack, read_pack
from auto_lorebook.lore.errors import LoreError

PACK = Path("saltmarch.lorepack")
MEMORY = ".wiki-state/memory/narrator/gm.jsonl"


def export(*flags):
    return cli("export", "lorepack", "--output", PACK, *flags)


def members():
    with zipfile.ZipFile(PACK) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def fresh(name="copy"):
    cli("wiki", "use", f"./{name}")
    return Table(Path(name).resolve())


def lasting(table):
    passing = (".wiki-state/pending/", ".wiki-state/last-context.yaml")
    return {path: data for path, data in table.files().items() if not path.startswith(passing)}


def forge(files, *, unlisted=(), absent=(), method=zipfile.ZIP_DEFLATED, **fields):
    """A pack whose manifest vouches for whatever it is given."""
    listed = {
        getattr(name, "filename", name): {"size": len(d), "sha256": hashlib.sha256(d).hexdigest()}
        for name, d in files.items()
        if name not in unlisted
    }
    manifest = {"format": "lorepack", "format_version": 1, "files": listed, **fields}
    with zipfile.ZipFile(PACK, "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest))
        for name, data in files.items():
            if name not in absent:
                archive.writestr(name, data, method)


def refusal(table):
    before = table.files()
    error = cli("import", PACK, "--yes", code=1).err
    assert table.files() == before
    assert "Nothing was written" in error
    return error


def test_a_fresh_wiki_gets_the_same_bytes_and_undo_takes_them_away(table):
    table.learn()
    table.replace(".wiki-context.yaml", "  name:", "  name: Saltmarch  # ours")
    table.write("items/鐘.yaml", "entity: 鐘\r\nsecret: true\r\n")
    cli("render")
    assert "secrets are included" in export().err
    first = PACK.read_bytes()
    export()
    assert PACK.read_bytes() == first

    copy = fresh()
    empty = copy.files()
    assert "--yes" in cli("import", PACK, code=1).err
    assert "Maren Vale" in cli("import", PACK, "--dry-run").out
    assert not cli("import", PACK, "--dry-run", "--json").json["written"]
    assert copy.files() == empty
    done = cli("import", PACK, "--yes", "--json").json
    assert (done["entities"], done["sources"], done["kept"], done["faults"]) == (4, 1, [], [])
    assert copy.files() == lasting(table)
    assert "Nothing would change" in cli("import", PACK).err
    cli("undo", "--yes")
    assert {path: data for path, data in copy.files().items() if path != "index.md"} == empty


def test_an_earlier_tools_wiki_travels(v1):
    export()
    copy = fresh()
    cli("import", PACK, "--yes")
    canon = {p: d for p, d in lasting(v1).items() if p.endswith((".yaml", ".srt", "reading.md"))}
    assert canon.items() <= copy.files().items()


def test_only_the_wikis_own_files_are_packed(table, monkeypatch):
    table.learn()
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-stray")
    strays = [".env", ".git/config", "notes.md", "characters/.x.yaml", "characters/notes.txt"]
    strays += ["sources/one/.env", "sources/one/key.txt", "sources/key.txt", ".wiki-state/key"]
    for path in (*strays, MEMORY):
        table.write(path, "sk-stray")
    assert export("--json").json["left_out"] == ["sources/one/key.txt"]
    assert not any(b"sk-stray" in data for data in members().values())
    assert not [name for name in members() if "history" in name or "pending" in name]


def test_memory_travels_on_request_and_stays_private(table):
    table.write(MEMORY, "{}\n")
    export("--memory")
    copy = fresh()
    cli("import", PACK, "--yes")
    assert copy.text(MEMORY) == "{}\n"
    assert copy.has(".wiki-state/memory/.gitignore")
    assert os.name == "nt" or stat.S_IMODE((copy.root / MEMORY).stat().st_mode) == 0o600


@needs_posix
def test_links_out_of_the_wiki_are_neither_packed_nor_written_through(table, tmp_path):
    table.write("items/bell.yaml", "entity: Bell\n")
    table.write(".env", "entity: Private\n")
    (outside := tmp_path / "outside").mkdir()
    (outside / "own.yaml").write_text("entity: Private\n")
    (table.root / "items/own.yaml").symlink_to(outside / "own.yaml")
    (table.root / "items/env.yaml").symlink_to(table.root / ".env")
    (table.root / "sources/far").symlink_to(outside)
    (table.root / "sources/loop").symlink_to(table.root / "sources")
    assert len(export("--json").json["left_out"]) == 4
    assert not any(b"Private" in data for data in members().values())

    copy = fresh()
    (copy.root / "items").rmdir()
    (copy.root / "items").symlink_to(outside)
    assert "leads out of the wiki" in cli("import", PACK, "--yes", code=1).err
    assert not (outside / "bell.yaml").exists()


def test_a_file_that_differs_is_kept_unless_overwritten(table):
    table.write("items/bell.yaml", "entity: Bell\nfacts: [{id: rung, text: It rang.}]\n")
    table.write("items/rope.yaml", "entity: Rope\nfacts: [{text: It never did., supersedes: rung}]")
    export()
    table.write("items/bell.yaml", "entity: Bell\n")
    table.replace(".wiki-context.yaml", "  name:", "  name: Mine")
    (table.root / "items/rope.yaml").unlink()

    said = cli("import", PACK, "--yes").err
    assert all(words in said for words in ("items/bell.yaml", "--overwrite", "wiki use ./NEW"))
    assert "there is no fact rung" in said
    assert ".wiki-context.yaml" not in said
    assert table.text("items/bell.yaml") == "entity: Bell\n"
    done = cli("import", PACK, "--yes", "--overwrite", "--json").json
    assert done["replaced"] == [".wiki-context.yaml", "items/bell.yaml"]
    cli("check")


def test_another_source_of_the_same_id_is_not_mixed_with_the_packs(table):
    table.learn()
    export()
    copy = fresh()
    copy.ingest("one", "GM: Quite another game.\n")
    done = cli("import", PACK, "--yes", "--json").json
    assert "sources/one/reading.md" in done["withheld"]
    assert not copy.has("sources/one/reading.md")
    assert any("quote is not in one" in fault for fault in done["faults"])


def embedded(server, width=2):
    """Searches, and returns how many texts were sent to be embedded."""
    server.calls = []
    server.answer = lambda call: Raw(
        {"data": [{"embedding": [1, len(t) % 7, 3][:width]} for t in call.body["input"]]}
    )
    assert cli("search", "lighthouse", "--json").json
    return sum(len(call.body["input"]) for call in server.calls)


@pytest.mark.parametrize(
    ("model", "width", "fate", "is_reused"),
    [("small", 2, "reused", True), ("large", 3, "rebuilt", False), ("small", 3, "reused", False)],
)
def test_vectors_are_reused_only_from_the_same_model(table, server, model, width, fate, is_reused):
    table.write("items/lamp.yaml", "entity: Lamp\nfacts: [It is in the lighthouse., It is lit.]")
    cli("config", "set", "search.embeddings", "small")
    assert embedded(server) > 1
    export()
    assert not any(data.startswith(b"SQLite") for data in members().values())
    fresh()
    cli("config", "set", "search.embeddings", model)
    assert fate in cli("import", PACK, "--yes").err
    assert (embedded(server, width) == 1) == is_reused
    assert embedded(server, width) == 1


@pytest.mark.parametrize(
    "name",
    [
        "../out.yaml",
        "/items/a.yaml",
        "C:/items/a.yaml",
        "items\\..\\..\\a.yaml",
        "items/../../a.yaml",
        "items//a.yaml",
        "items/a:b.yaml",
        "items/nul.yaml",
        "Items/a.yaml",
        "items/a.md",
        ".git/hooks/post-commit",
        ".gitattributes",
        "sources/a/.gitattributes",
        "sources/a/\u200c.git/config",
        "sources/a/GIT~1/config",
        "sources/a/b./c",
        "config.yaml",
        ".wiki-state/history/open.zip",
        ".wiki-state/cache/index.sqlite",
        f"items/{'a' * 300}.yaml",
    ],
)
def test_a_path_that_is_not_the_wikis_own_is_refused(table, name):
    forge({"items/fine.yaml": b"entity: Fine\n", name: b"entity: A\n"})
    refusal(table)


@pytest.mark.parametrize(
    "names",
    [
        ("items/a.yaml", "items/A.yaml"),
        ("items/\u00e9.yaml", "items/e\u0301.yaml"),
        ("sources/a/x", "sources/A/y"),
        ("sources/a/x", "sources/a/x/y"),
    ],
)
def test_names_that_collide_are_refused(table, names):
    forge(dict.fromkeys(names, b"entity: A\n"))
    assert "collide" in refusal(table)


def test_a_name_that_collides_with_the_wikis_is_refused(table):
    table.write("items/bell.yaml", "entity: Bell\n")
    forge({"items/Bell.yaml": b"entity: Bell\n"})
    assert "collide" in refusal(table)


def test_a_pack_that_disagrees_with_its_manifest_is_refused(table):
    name, link = "items/a.yaml", zipfile.ZipInfo("items/a.yaml")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files, vectors = (
        {name: b"entity: A\n"},
        {"model": "m", "dimensions": 1, "file": "vectors/1.bin"},
    )
    for problem, content, how in [
        ("not in the pack's manifest", files, {"unlisted": [name]}),
        ("missing from the pack", files, {"absent": [name]}),
        ("Upgrade", {"new/kind": b""}, {"format_version": 3}),
        ("manifest.json is damaged", files, {"format_version": "one"}),
        ("is a link", {link: b"../../a"}, {}),
        ("compressed in a way", files, {"method": zipfile.ZIP_BZIP2}),
        ("does not hold vectors", files, {"vectors": [vectors]}),
        ("does not hold vectors", {"vectors/1.bin": b"0" * 20 + b"\0\x7e"}, {"vectors": [vectors]}),
    ]:
        forge(content, **how)
        assert problem in refusal(table)
    forge(files)
    changed = members() | {name: b"entity: B\n"}
    with zipfile.ZipFile(PACK, "w") as archive:
        for path, data in changed.items():
            archive.writestr(path, data)
    assert "checksum" in refusal(table)


def test_a_pack_past_the_limits_is_refused_whatever_it_claims(table, monkeypatch):
    monkeypatch.setattr("auto_lorebook.exchange.packs.manifest.MAX_BYTES", 1_000_000)
    monkeypatch.setattr("auto_lorebook.exchange.packs.manifest.MAX_FILES", 5)
    forge({f"items/{n}.yaml": b"" for n in range(6)})
    assert "past the limit" in refusal(table)
    forge({"sources/a/big": bytes(7_777_777)})
    assert "past the limit" in refusal(table)
    understated = PACK.read_bytes().replace(struct.pack("<I", 7_777_777), struct.pack("<I", 7))
    PACK.write_bytes(understated)
    assert "damaged" in refusal(table)
    for n in range(6):
        table.write(f"items/{n}.yaml", f"entity: Item {n}\n")
    assert "at most 5" in cli("export", "lorepack", "-o", "big.lorepack", code=1).err
    assert not Path("big.lorepack").exists()


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(at=st.integers(0, 4000), byte=st.integers(0, 255), cut=st.booleans())
def test_any_damage_is_refused_or_harmless(at, byte, cut):
    files = {"items/a.yaml": b"entity: A\n" * 9, "sources/a/text.txt": b"words"}
    forge(files)
    data = PACK.read_bytes()
    at %= len(data)
    PACK.write_bytes(data[:at] if cut else data[:at] + bytes([byte]) + data[at + 1 :])
    try:
        assert read_pack(PACK).files == files
    except LoreError:
        return


def test_a_pack_is_known_by_its_content(table):
    table.learn()
    export()
    Path("renamed.zip").write_bytes(PACK.read_bytes())
    Path("cut.zip").write_bytes(PACK.read_bytes()[:500])
    Path("empty.lorepack").touch()
    with zipfile.ZipFile("card.charx", "w") as archive:
        archive.writestr("manifest.json", "{}")
        archive.writestr("card.json", "{}")
    assert all(looks_like_pack(Path(name)) for name in ("renamed.zip", "cut.zip", "empty.lorepack"))
    assert not any(
        looks_like_pack(Path(name)) for name in ("card.charx", "one.txt", "saltmarch", "no")
    )
    assert "cut short" in cli("import", "cut.zip", "--yes", code=1).err
