"""What a new wiki starts with. A file that exists already is left as it is."""

from auto_lorebook.lore.change import Change
from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.store import layout
from auto_lorebook.store.draft import Draft
from auto_lorebook.store.folder import Folder

SKELETON = {
    layout.CONTEXT: """\
schema_version: 1
# What the engines should know about your world. All of it is optional.
setting:
  name:
  description:
  tags:
party:                         # the faction that the player characters are members of
naming_conventions:
interpretation_defaults:
# private_words: [Backstage]   # more headings, tags and folders that hide what they hold
recurring_speakers:
# - {name: Speaker label, role: GM}
# - {name: Speaker label, role: player, character: Their character}
# calendar:                    # Gregorian, unless you name its months
#   months: {Thaw: 30, Highsun: 31, Frost: 30}
""",
    layout.CORRECTIONS: """\
schema_version: 1
# Names that transcription gets wrong. These mend proposals; sources and quotes stay as they are.
corrections:
# - {wrong: Marrow Vail, right: Maren Vale}
""",
    layout.IGNORE: "# Managed by auto-lorebook.\npending/\ncache/\nhistory/\nmemory/\n",
}


def skeleton(folder: Folder) -> Change:
    for name in (*CATEGORIES, layout.SOURCES):
        (folder.root / name).mkdir(parents=True, exist_ok=True)
    draft = Draft(folder, "Start the wiki")
    for path, text in SKELETON.items():
        if not draft.exists(path):
            draft.write(path, text)
    keep_pending_ignored(draft)
    return draft.change(derived=True)


def keep_pending_ignored(draft: Draft) -> None:
    """Mends the ignore file if it has gone, or has lost the line that keeps drafts out of git."""
    current = draft.read(layout.IGNORE)
    if current is None:
        draft.write(layout.IGNORE, SKELETON[layout.IGNORE])
    elif b"pending/" not in current.split():
        draft.write(layout.IGNORE, current.rstrip(b"\r\n") + b"\npending/\n")
