"""Remembers who the speakers are, from one game to the next."""

import re
from collections.abc import Sequence

from auto_lorebook.lore.source import Speaker, WikiContext
from auto_lorebook.store.draft import Draft, items, place
from auto_lorebook.store.layout import CONTEXT

_NUMBERED = re.compile(
    r"(?:speaker|spk|voice|unknown|guest|track|s)?[ _#-]*\d+|(?:speaker[ _-])?[a-z]|unknown.*",
    re.IGNORECASE,
)


def is_numbered(label: str) -> bool:
    """A transcriber deals out labels such as SPEAKER_00 afresh for each recording."""
    return bool(_NUMBERED.fullmatch(label))


def remember_speakers(
    draft: Draft, speakers: Sequence[Speaker], mended: Sequence[Speaker] = ()
) -> None:
    """What is remembered already stands, unless it is one of those being `mended`."""
    lasting = [(s.label, s) for s in speakers if s.label and not is_numbered(s.label)]
    if not lasting:
        return
    context = draft.edit(CONTEXT, WikiContext)
    stored = items(context, "recurring_speakers")
    for label, speaker in lasting:
        known = list(map(Speaker.model_validate, stored))
        at = next((n for n, old in enumerate(known) if old.answers_to(label)), None)
        if at is None:
            stored.append(speaker.data())
        elif known[at] in mended:
            stored[at] = speaker.data()
        elif speaker.name and not known[at].name:
            stored[at] = stored[at] | {"name": speaker.name}
    place(context, "recurring_speakers", stored, WikiContext.model_fields)
