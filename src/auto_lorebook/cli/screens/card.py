"""Draws one proposal so that the claim, its flags and its quote always fit first."""

from collections.abc import Sequence
from dataclasses import replace

from auto_lorebook.cli.screens.page import Page, Piece, styled
from auto_lorebook.cli.screens.story_card import draw_story, draw_warnings
from auto_lorebook.lore.entity import MAJOR, MINOR, Fact
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import key_words
from auto_lorebook.review.card import Card, QuotedLine

_QUOTE = "bold yellow"
_LABEL_WIDTH = 12
_ABOUT = {
    "party": "who is in it",
    "story": "the game's recap and scenes",
    "scene": "a scene's summary",
    "account": "its text",
    "relation": "a relation",
}


def draw_card(page: Page, card: Card, progress: str, height: int) -> None:
    proposal, entity = card.proposal, card.entity
    name = entity.name if entity else proposal.entity
    page.add_title(styled((name, "bold cyan"), "  ", _kind(card)), progress)
    if proposal.stage:
        draw_story(page, card)
        return
    aliases = [*(entity.names[1:] if entity else ()), *proposal.confirmed_aliases]
    if aliases:
        page.add_cut((f"also called {', '.join(aliases)}", "dim"))
    page.add()
    {"name": _draw_name, "party": _draw_party}.get(proposal.kind, _draw_fact)(page, card)
    page.add()
    known = _most_relevant(card)
    upcoming = [other.text for other in card.upcoming]
    lists = sum(min(len(texts), 2) + 1 for texts in (known, upcoming) if texts)
    where = [card.source_title, proposal.locator, proposal.speaker]
    page.add_rule(" · ".join(filter(None, where)))
    _draw_passage(page, card.lines, min(height - len(page.lines) - lists - 1, 14))
    if card.link:
        page.add_cut((card.link, "dim underline"))
    room = height - len(page.lines)
    _draw_list(page, "The wiki says", known, room - min(len(upcoming) + bool(upcoming), room // 2))
    _draw_list(page, f"Next for {name}", upcoming, height - len(page.lines))


def _kind(card: Card) -> Piece:
    proposal = card.proposal
    if proposal.kind == "story" and not card.entity:
        return "new event, with the game's recap and scenes", "green"
    if proposal.kind not in ("fact", "name"):
        return _ABOUT[proposal.kind], "green"
    if card.entity:
        return card.entity.kind, "dim"
    return f"new {(proposal.category or 'concepts')[:-1]}", "green"


def _draw_name(page: Page, card: Card) -> None:
    page.add((card.proposal.summary or card.proposal.text, "bold"))
    page.add(("Only the name: approving adds no fact.", "dim"))
    draw_warnings(page, card)
    _draw_aliases(page, card)


def _draw_party(page: Page, card: Card) -> None:
    for number, member in enumerate(card.proposal.about, 1):
        page.add(
            (member.name, "bold"),
            (" (new)" if member.name in card.strangers else "", "green"),
            f", played by {member.played_by}" if member.played_by else "",
            indent=(f"{number:>2} ", "cyan"),
        )
        if member.summary:
            page.add((member.summary, "dim"), indent="   ")
    draw_warnings(page, card)
    _draw_aliases(page, card)


def _draw_aliases(page: Page, card: Card) -> None:
    by_owner: dict[str, list[str]] = {}
    for alias, owner in card.suggested_aliases.items():
        by_owner.setdefault(owner, []).append(alias)
    if by_owner:
        said = "; ".join(f"{', '.join(names)} for {owner}" for owner, names in by_owner.items())
        page.add(said, indent=("Adds the alias ", "cyan"))


def draw_summary(page: Page, card: Card) -> None:
    if card.summary:
        old = card.entity and card.entity.summary
        page.add(
            card.summary, (f" (was: {old})" if old else "", "dim"), indent=("Summary ", "cyan")
        )


def _draw_changes(page: Page, card: Card) -> None:
    proposal = card.proposal
    if proposal.sets:
        said = " · ".join(f"{name}: {value or '(none)'}" for name, value in proposal.sets.items())
        page.add(said, indent=("Sets ", "cyan"))
    for text in card.ended_facts:
        page.add(text, indent=("No longer true: ", "cyan"))
    for text in card.ended_proposals:
        page.add(text, (" (undecided)", "dim"), indent=("No longer true: ", "cyan"))
    for text in card.ended_by:
        page.add(text, indent=("True until: ", "cyan"))
    draw_summary(page, card)
    for linked in () if proposal.secret else proposal.about:
        if linked.create_as and linked.summary and linked.name in card.strangers:
            page.add(f"{linked.name}: {linked.summary}", indent=("Creates ", "cyan"))


def _draw_fact(page: Page, card: Card) -> None:
    proposal = card.proposal
    page.add((proposal.text, "bold"))
    status = proposal.status + (f" ({proposal.status_reason})" if proposal.status_reason else "")
    details: list[Piece] = [(f"{proposal.section} · ", "dim")]
    details.append((status, "dim" if proposal.status == "authoritative" else "magenta"))
    details += [(" · ", "dim"), ("SECRET", "bold red")] if proposal.secret else []
    extras = {MINOR: ["minor"], MAJOR: ["major"]}.get(proposal.importance, [])
    extras += ["edited"] if proposal.text_source else []
    extras += ["quote is a near match"] if proposal.match == "close" else []
    if tie := proposal.relation:
        marks = [value for key, value in tie.data().items() if key in ("status", "visibility")]
        extras.append(f"{', '.join([tie.type, *marks])} → {tie.to}")
    if proposal.date:
        extras.append(f"dated {proposal.date}")
    about = [
        f"{other.name} (new)" if other.create_as and other.name in card.strangers else other.name
        for other in proposal.about
    ]
    extras += [f"also on {', '.join(about)}"] if about else []
    page.add(*details, *((f" · {extra}", "dim") for extra in extras))
    for flag in card.flags:
        page.add((flag, "yellow"), indent=("! ", "bold yellow"))
    if card.counterpart and not proposal.contradicts:
        page.add(("Known already, so approving adds only a citation to:", "green"))
        page.add(card.counterpart.fact.text, indent="  ")
        if proposal.sets or proposal.ends:
            page.add(("Press 3 to be sure of what follows, as a fact of its own.", "dim"))
    _draw_changes(page, card)
    _draw_aliases(page, card)
    if card.counterpart and card.is_disputed:
        _draw_conflict(page, card, card.counterpart.fact)


def _draw_conflict(page: Page, card: Card, old: Fact) -> None:
    page.add(("This contradicts the wiki.", "bold red"))
    columns = []
    for title, side in (("In the wiki", old), ("Proposed", card.proposal)):
        column = Page((page.width - 3) // 2)
        column.add_cut(
            (title, "underline"), (f"  {side.source_id or ''} {side.locator or ''}", "dim")
        )
        column.add(side.text)
        if side.raw_transcript_span:
            column.add((f"“{one_line(side.raw_transcript_span)}”", "yellow"))
        columns.append(column)
    page.add_beside(*columns)


def _most_relevant(card: Card) -> list[str]:
    def marked(fact: Fact) -> str:
        if fact.id in card.former:
            return f"(formerly) {fact.text}"
        return fact.text if fact.status == "authoritative" else f"({fact.status}) {fact.text}"

    said, facts = key_words(card.proposal.text), card.entity.facts if card.entity else []
    return list(map(marked, sorted(facts, key=lambda f: len(said & key_words(f.text)))[::-1]))


def _draw_list(page: Page, title: str, texts: Sequence[str], rows: int) -> None:
    if texts and rows > 1:
        page.add_rule(f"{title} ({len(texts)})")
        for text in texts[: rows - 1]:
            page.add_cut(("• ", "dim"), one_line(text))


def _draw_passage(page: Page, lines: Sequence[QuotedLine], rows: int) -> None:
    """The whole quote, with as much on either side as there is room for."""
    lines = _joined(lines)
    width = min(max((len(line.speaker or "") for line in lines), default=0), _LABEL_WIDTH)
    passage, marked = Page(page.width), []
    for line in lines:
        label = (line.speaker or "")[:width].ljust(width + 2) if width else ""
        first = len(passage.lines)
        # More than a screenful on either side would only be wrapped to be thrown away.
        before, after = line.before[-2000:], line.after[:2000]
        passage.add((before, "dim"), (line.quoted, _QUOTE), (after, "dim"), indent=(label, "cyan"))
        marked += [(row, label) for row in range(first, len(passage.lines))]
    quoted = [
        row
        for row, text in enumerate(passage.lines)
        if any(span.style == _QUOTE for span in text.spans)
    ] or [0]
    spare = max(rows - len(quoted), 0)
    below = min(spare // 3, len(passage.lines) - quoted[-1] - 1)
    low = max(quoted[0] - (spare - below), 0)
    shown = passage.lines[low : max(low + rows, quoted[-1] + 1)]
    if shown and (label := marked[low][1]):
        shown[0] = styled((label, "cyan"), shown[0][len(label) :])
    page.lines += shown


def _joined(lines: Sequence[QuotedLine]) -> list[QuotedLine]:
    """Caption cues from one speaker read better as one paragraph."""
    joined: list[QuotedLine] = []
    for line in lines:
        if not joined or joined[-1].speaker != line.speaker:
            joined.append(line)
            continue
        last = joined[-1]
        if not last.quoted:
            joined[-1] = replace(line, before=f"{last.before} {line.before}")
        elif line.quoted:
            joined[-1] = replace(last, quoted=f"{last.quoted} {line.quoted}", after=line.after)
        else:
            joined[-1] = replace(last, after=f"{last.after} {line.before}")
    return joined
