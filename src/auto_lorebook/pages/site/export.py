"""Exports a site, and counts what its view left out."""

from dataclasses import dataclass
from pathlib import Path

from auto_lorebook.lore.errors import FileError
from auto_lorebook.pages.site.catalogue import Catalogue
from auto_lorebook.pages.site.notes_html import PICTURES
from auto_lorebook.pages.site.output import write_site
from auto_lorebook.pages.site.render import site_files
from auto_lorebook.wiki.view.canon import Canon


@dataclass(frozen=True)
class Counts:
    entities: int
    facts: int
    scenes: int


@dataclass(frozen=True)
class Exported:
    home: Path
    shown: Counts
    left_out: Counts
    only_named: int  # of the entities left out, those with no secret and nothing to fill a page
    files: int
    changed: int
    removed: int
    faulty: int  # pictures and notes that could not be shown


def export_site(canon: Canon, output: Path) -> Exported:
    _refuse_the_wiki(canon, output)
    catalogue, noticed = Catalogue(canon), len(canon.wiki.notices)
    files: dict[str, str | bytes] = dict(site_files(catalogue))
    files |= {f"{PICTURES}/{name}": data for name, data in catalogue.pictures.files.items()}
    for name in {path.partition("/")[0] for path in files}:
        if not (output / name).is_symlink():  # a link is refused with its own remedy
            _refuse_the_wiki(canon, output / name)
    written = write_site(output, files)
    seen = catalogue.everything
    shown = Counts(len(seen), sum(len(e.facts) for e in seen), sum(len(e.scenes) for e in seen))
    left_out, named = _left_out(canon, shown), _only_named(canon)
    home, faulty = output / "index.html", len(canon.wiki.notices) - noticed
    return Exported(
        home, shown, left_out, named, len(files), written.changed, written.removed, faulty
    )


def _left_out(canon: Canon, shown: Counts) -> Counts:
    """A look behind the view. Only numbers come back, and they are not for the site."""
    index = canon.wiki.index
    entities, facts = index.counts()
    scenes = sum(len(event.scenes) for event in index.with_scenes())
    return Counts(entities - shown.entities, facts - shown.facts, scenes - shown.scenes)


def _only_named(canon: Canon) -> int:
    bare = (
        row for row in canon.wiki.index.listing() if not (row.fact_count or canon.shows(row.id))
    )
    return sum(not (row.head.get("secret") or canon.gives_away(row.name)) for row in bare)


def _refuse_the_wiki(canon: Canon, place: Path) -> None:
    if place.resolve() == canon.wiki.folder.root:
        raise FileError(
            str(place),
            "this is the wiki itself, secrets and all. Give --output a folder of its own.",
        )
    canon.wiki.folder.refuse_own(place)
