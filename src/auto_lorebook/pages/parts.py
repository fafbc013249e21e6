"""What a page, a document and a site all show of a citation."""

import re
from urllib.parse import quote

from auto_lorebook.lore.entity import Citation, Fact
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.source import SourceInfo, moment_url

_NEXT_SPEECH = re.compile(r"\n([^\n:]{1,80}): ")


# A fact has the fields of its first citation, and making a record of them is most of a note's cost.
Cited = Citation | Fact


def citations_of(fact: Fact) -> list[Cited]:
    if fact.source_id or fact.raw_transcript_span:
        return [fact, *fact.also_cited]
    return [*fact.also_cited] or [Citation(speaker="Added by hand", raw_transcript_span=fact.text)]


def speeches(citation: Cited) -> list[tuple[str, str]]:
    """Who spoke and what they said, once or, for an exchange, several times.

    In an exchange, `speaker` lists them all. Each later speech follows a line break and a label.
    """
    speaker, quoted = one_line(citation.speaker or ""), citation.raw_transcript_span or ""
    found, done = [], 0
    if "\n" in quoted and (not speaker or ", " in speaker):  # a view may have hidden the names
        current = speaker.partition(", ")[0]
        names = {name.casefold(): name for name in speaker.split(", ")}
        for label in _NEXT_SPEECH.finditer(quoted):
            # A label such as GM need not be the name of the person behind it.
            if not speaker or label[1].isupper() or label[1].casefold() in names:
                found.append((current, quoted[done : label.start()]))
                current, done = names.get(label[1].casefold(), label[1]), label.end()
        speaker = current if found else speaker
    found.append((speaker, quoted[done:]))
    return [(who, one_line(said).strip('"“”')) for who, said in found]


def place_label(title: str | None, locator: str | None, titled: bool) -> str:
    return ", ".join(filter(None, [title if titled else None, locator]))


def web_link(info: SourceInfo | None, locator: str | None) -> str | None:
    url = moment_url(info, locator) if info and info.source_url else None
    return quote(url, safe="%/:?=&#+,;@~") if url else None
