"""What a page, a document and a site all say of a fact: its links, its standing, its quote."""

from collections.abc import Callable
from urllib.parse import quote

from auto_lorebook.lore.entity import Citation
from auto_lorebook.lore.markdown import escape, escape_piece, escape_start
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.source import SourceInfo, moment_url
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.seen import FactInView, SeenFact


def first_mentions(canon: Canon, text: str, seen: set[str]) -> list[tuple[str, str | None]]:
    """`text` in runs, each with the entity to link it to. One is linked once, and joins `seen`."""
    runs: list[tuple[str, str | None]] = []
    done = 0
    for start, end, target in canon.mentions(text):
        if target not in seen:
            seen.add(target)
            runs += [(text[done:start], None), (text[start:end], target)]
            done = end
    return [*runs, (text[done:], None)]


def unnamed(canon: Canon, held: FactInView, seen: set[str]) -> list[str]:
    """The entities that a fact concerns, less those that its text has linked."""
    fact = held.fact
    references = [*fact.about, fact.relation.to] if fact.relation else fact.about
    concerned = dict.fromkeys([held.entity_id, *canon.targets(references)])
    return [entity_id for entity_id in concerned if entity_id not in seen]


def status_reason(fact: SeenFact) -> str:
    """Nothing for a fact that was only superseded, whose reason is that of its old status."""
    is_outdated = fact.status == "disproven" and fact.status_before and not fact.status_since
    return (
        "" if is_outdated or fact.status == "authoritative" else one_line(fact.status_reason or "")
    )


def quotation(citation: Citation) -> str:
    return one_line(citation.raw_transcript_span or "").strip('"“”')


def web_link(info: SourceInfo | None, locator: str | None) -> str | None:
    url = moment_url(info, locator) if info else None
    return quote(url, safe="%/:?=&#+,;@~") if url else None


def markdown_line(canon: Canon, text: str, seen: set[str], link: Callable[[str, str], str]) -> str:
    """Escaped text. `link` makes a link from an entity's id and the words that name it."""
    runs = first_mentions(canon, one_line(text), seen)
    return escape_start("".join(link(to, run) if to else escape_piece(run) for run, to in runs))


def markdown_fact(fact: SeenFact, text: str, see: str) -> str:
    """Its labels, its `text`, why it has its status, and the links in `see`."""
    labels = ["**Secret:**"] if is_secret_fact(fact) else []
    if fact.status in ("hearsay", "speculation"):
        labels.append(f"*{fact.status.capitalize()}:*")
    reason = escape_piece(status_reason(fact)).rstrip(".")
    if fact.status == "disproven":
        reason = f"disproven: {reason}" if reason else "disproven"
    aside = "; ".join(filter(None, [reason, f"see {see}" if see else ""]))
    return " ".join([*labels, text]) + (f" ({aside})" if aside else "")


def markdown_footnote(citation: Citation, where: str) -> str:
    spoken = escape_piece(quotation(citation))
    credit = ", ".join(filter(None, [escape(citation.speaker or ""), where]))
    return " — ".join(filter(None, [f"“{spoken}”" if spoken else "", credit]))
