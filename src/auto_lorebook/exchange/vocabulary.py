"""The names that a transcriber should expect to hear."""

from auto_lorebook.lore.corrections import CorrectionsFile
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.record import one_line, printable
from auto_lorebook.store.layout import CORRECTIONS
from auto_lorebook.wiki.view.canon import Canon


def vocabulary(canon: Canon) -> list[str]:
    """Most used first, since transcribers take only so many. Known mishearings are left out."""
    corrections = canon.wiki.folder.record(CorrectionsFile, CORRECTIONS).corrections
    # A thread's title is a sentence of ours, which nobody says at the table.
    spoken = (listed for listed in canon.listing() if listed.category != "threads")
    listing = sorted(spoken, key=lambda listed: -listed.fact_count)
    names = [name for listed in listing for name in (listed.name, *listed.aliases)]
    rights = [correction.right for correction in corrections]
    wrong = {name_key(c.wrong) for c in corrections} - set(map(name_key, rights))
    rights = rights if canon.view.is_whole else []  # nothing says whether those are secret
    unique: dict[str, str] = {}
    for name in (*names, *rights):
        unique.setdefault(name_key(name), printable(one_line(name)))
    return [name for key, name in unique.items() if key not in wrong]
