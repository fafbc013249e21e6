"""Draws one proposal in a few lines: all that approving it writes, and the heart of its quote."""

from auto_lorebook.cli.screens.card import draw_summary
from auto_lorebook.cli.screens.page import Page, Piece
from auto_lorebook.lore.names import name_key, words
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.wording import key_words
from auto_lorebook.review.card import Card


def heading(card: Card) -> list[Piece]:
    proposal, entity = card.proposal, card.entity
    if proposal.stage:
        return [("Relations" if proposal.relation else "Scene summaries", "bold cyan")]
    if entity:
        return [(entity.name, "bold cyan"), (f"  {entity.kind}", "dim")]
    kind = (proposal.category or "concepts")[:-1]
    return [(proposal.entity, "bold cyan"), (f"  new {kind}", "green")]


def draw_row(page: Page, card: Card, quote_rows: int, told: set[str]) -> None:
    """`told` gathers the summaries and aliases on the entity's rows, so that each is said once."""
    proposal = card.proposal
    secret = proposal.secret or (proposal.relation and proposal.relation.is_secret)
    details: list[Piece] = [("SECRET ", "bold red")] if secret else []
    details.append((_claim(card), "bold"))
    if proposal.status != "authoritative":
        details.append((f" ({proposal.status})", "magenta"))
    aliases = [alias for alias in _aliases(card) if alias not in told]
    changes = [*_changes(card), *aliases]
    page.add(*details, *((f" · {change}", "cyan") for change in changes))
    for text in (*card.ended_facts, *card.ended_proposals):
        page.add(text, indent=("No longer true: ", "cyan"))
    if card.counterpart and not proposal.contradicts:
        page.add(card.counterpart.fact.text, indent=("Only cites again: ", "green"))
    if card.entity and card.summary and card.summary not in told:
        draw_summary(page, card)
    told.update([*aliases, card.summary or ""])
    for text in card.replaces:
        page.add((text, "dim"), indent=("Replaces: ", "cyan"))
    if quote := _quote(card, quote_rows * (page.width - 6)):
        page.add_at_most(quote_rows, (quote, "dim"))
    for flag in card.flags:
        page.add((flag, "yellow"), indent=("! ", "bold yellow"))


def _quote(card: Card, size: int) -> str:
    """With who speaks, which often says how far to believe it."""
    if card.proposal.kind == "relation":
        return f"“{heart_of(one_line(card.proposal.text), _claim(card), size)}”"
    said, speakers = "", list[tuple[int, str]]()
    for line in (line for line in card.lines if line.quoted):
        if line.speaker and (not speakers or speakers[-1][1] != line.speaker):
            speakers.append((len(said), line.speaker))
            said += f"{line.speaker}: " if said else ""
        said += f"{one_line(line.quoted)} "
    if not said:
        return ""
    part = heart_of(said.strip(), card.proposal.text, size - 8)
    start = max(said.find(part.strip("…")), 0)
    who = [speaker for at, speaker in speakers if at <= start]
    if not who:
        return f"“{part}”"
    return f"{who[-1]}: “{part.removeprefix(f'…{who[-1]}: ')}”"


def _claim(card: Card) -> str:
    proposal = card.proposal
    if proposal.kind == "party":
        members = (f"{m.name} ({m.played_by})" if m.played_by else m.name for m in proposal.about)
        return f"In the party: {', '.join(members)}."
    if proposal.kind == "relation" and (tie := proposal.relation):
        return tie.worded(card.entity.name if card.entity else proposal.entity, tie.to)
    if proposal.kind == "scene":
        return f"{proposal.entity}: {proposal.text}"
    return "Only the name, and no fact." if proposal.kind == "name" else proposal.text


def _changes(card: Card) -> list[str]:
    proposal, tie = card.proposal, card.proposal.relation
    changes = [f"{name}: {value or '(none)'}" for name, value in proposal.sets.items()]
    if proposal.kind == "fact":
        if tie:
            marks = [value for key, value in tie.data().items() if key in ("status", "visibility")]
            changes.append(f"{', '.join([tie.type, *marks])} → {tie.to}")
        # The wording shows the other links.
        told = set(words(f"{proposal.text} {tie.to if tie else ''}"))
        if links := [link.name for link in proposal.about if _first_word(link.name) not in told]:
            changes.append(f"also on {', '.join(links)}")
    if proposal.date:
        changes.append(f"dated {proposal.date}")
    for scene in proposal.scenes:
        changes += [f"present: {', '.join(scene.present)}"] if scene.present else []
        changes += [f"mentioned: {', '.join(scene.mentioned)}"] if scene.mentioned else []
    return changes


def _aliases(card: Card) -> list[str]:
    """A new entity's were on the checklist of names."""
    return [
        f"alias {alias} for {owner}"
        for alias, owner in card.suggested_aliases.items()
        if owner not in card.strangers and (card.entity or owner != card.proposal.entity)
    ]


def _first_word(name: str) -> str:
    return name_key(name).partition(" ")[0]


def heart_of(quote: str, claim: str, size: int) -> str:
    """The run of at most `size` characters that has the most of the claim's words."""
    if len(quote) <= size:
        return quote
    parts, wanted = quote.split(), key_words(claim)
    said = [key_words(word) & wanted for word in parts]

    def end_of(start: int) -> int:
        end, length = start + 1, len(parts[start])
        while end < len(parts) and (length := length + len(parts[end]) + 1) <= size:
            end += 1
        return end

    def worth(start: int) -> tuple[int, bool]:
        starts_sentence = not start or parts[start - 1][-1] in '.?!"'
        return len(set[str]().union(*said[start : end_of(start)])), starts_sentence

    start = max(range(len(parts)), key=worth)
    end = end_of(start)
    return f"{'…' if start else ''}{' '.join(parts[start:end])}{'…' if end < len(parts) else ''}"
