"""The names that a transcriber should expect to hear."""

from auto_lorebook.lore.corrections import CorrectionsFile
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.record import one_line
from auto_lorebook.store.layout import CORRECTIONS
from auto_lorebook.wiki.wiki import Wiki


def vocabulary(wiki: Wiki) -> list[str]:
    """Most used first, since transcribers take only so many. Known mishearings are left out."""
    corrections = wiki.folder.record(CorrectionsFile, CORRECTIONS).corrections
    listing = sorted(wiki.index.listing(), key=lambda listed: -listed.fact_count)
    names = [name for listed in listing for name in (listed.name, *listed.aliases)]
    rights = [correction.right for correction in corrections]
    wrong = {name_key(c.wrong) for c in corrections} - set(map(name_key, rights))
    unique: dict[str, str] = {}
    for name in (*names, *rights):
        unique.setdefault(name_key(name), one_line(name))
    return [name for key, name in unique.items() if key not in wrong]
