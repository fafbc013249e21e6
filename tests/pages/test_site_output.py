"""An export touches only the files that an export wrote."""

import json
from pathlib import Path

import pytest
from support import Table, cli, needs_posix

from auto_lorebook.pages.site.output import MANIFEST


@pytest.fixture
def site(table, tmp_path):
    table.write("characters/maren.yaml", "entity: Maren\n")
    return Table(tmp_path / "site")


def export(code=0, output="site"):
    return cli("export", "site", "--output", output, "--json", code=code)


def refused(folder, output="site"):
    before = folder.files()
    message = " ".join(export(1, output).err.split())
    assert folder.files() == before
    return message


def add_to_manifest(site, path):
    manifest = json.loads(site.text(MANIFEST))
    site.write(MANIFEST, json.dumps(manifest | {"files": [*manifest["files"], path]}))


def test_other_peoples_files_stay_and_a_second_export_changes_nothing(site, table):
    theirs = {"CNAME": b"example.org", "characters/notes.html": b"Mine."}
    for path, content in theirs.items():
        site.write(path, content)
    export()
    assert export().json["changed"] == 0
    table.write("characters/maren.yaml", "entity: Maren\nsecret: true\n")
    assert export().json["removed"] == 2
    assert theirs.items() <= site.files().items()


@pytest.mark.parametrize("path", ["index.html", "assets", "characters/maren.html/notes.txt"])
def test_a_file_in_the_way_is_refused_before_anything_is_written(site, path):
    site.write(path, "Mine.")
    assert "choose another --output" in refused(site)


def test_a_file_put_in_a_pages_place_is_not_the_sites(site, table):
    export()
    site.write("characters/maren.html", "Mine.")
    assert "did not write" in refused(site)
    table.write("characters/maren.yaml", "entity: Maren\nsecret: true\n")
    export()
    assert site.text("characters/maren.html") == "Mine."


def test_a_manifest_cannot_claim_someone_elses_file(site):
    export()
    site.write("notes.html", "Mine.")
    add_to_manifest(site, "notes.html")
    export()
    assert site.text("notes.html") == "Mine."


@pytest.mark.parametrize("path", ["../other/index.html", "a/../../x", "..\\x", "ABSOLUTE", "", 7])
def test_a_manifest_cannot_lead_out_of_the_folder(site, tmp_path, path):
    export()
    export(output="other")
    add_to_manifest(site, str(tmp_path / "other/index.html") if path == "ABSOLUTE" else path)
    assert "damaged" in refused(site)
    assert Path("other/index.html").exists()


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"schema_version": 1, "files": "index.html"}'])
def test_a_damaged_manifest_is_refused(site, text):
    site.write(MANIFEST, text)
    assert "damaged" in refused(site)


def test_a_site_without_its_manifest_is_refused_since_old_pages_would_stay(site):
    export()
    (site.root / MANIFEST).unlink()
    assert "Delete the old site's files" in refused(site)


@needs_posix
@pytest.mark.parametrize("name", ["characters", "index.html", MANIFEST, "stale"])
def test_a_link_is_never_followed(site, tmp_path, name):
    export()
    export(output="other")
    add_to_manifest(site, "stale/maren.html")
    if site.has(name):
        (site.root / name).rename(tmp_path / "moved")
    (site.root / name).symlink_to(tmp_path / "other" / name.replace("stale", "characters"))
    assert "this is a link" in refused(Table(tmp_path / "other"))


def test_an_interrupted_export_can_be_run_again(site, monkeypatch):
    def fail(place, text):
        place.parent.mkdir(exist_ok=True)
        place.touch()
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr("auto_lorebook.pages.site.output._put", fail)
        export(1)
    export()
    assert all(site.files().values())


@pytest.mark.parametrize("place", [".", "characters", "sources/site", ".wiki-state", "index.md"])
def test_the_wikis_own_places_are_refused(site, table, place):
    assert "--output" in refused(table, table.root / place)


def test_the_output_must_be_a_folder_and_may_be_in_the_wiki(site, table):
    site.write("file", "Mine.")
    assert "Give --output a folder" in refused(site, "site/file/below")
    export(output=table.root / "public/lore")
    assert table.names() == ["Maren"]
