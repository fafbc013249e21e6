"""Approves a proposed fact: as a new one, or as one more citation of a fact that is known."""

from auto_lorebook.index.rows import OwnedFact
from auto_lorebook.lore.attributes import KIND, PROGRESS, STATE, usual_word
from auto_lorebook.lore.entity import Fact
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.proposal import Linked, Proposal, Wait, mark
from auto_lorebook.review.decisions import Resolution
from auto_lorebook.review.drafted import DraftedCanon
from auto_lorebook.review.filing import Filing
from auto_lorebook.store.draft import items


def approve_fact(filing: Filing, resolution: Resolution | None) -> None:
    canon, proposal = filing.canon, filing.proposal
    other = canon.counterpart(proposal)
    if resolution is None and canon.is_disputed(proposal):
        raise LoreError("This contradicts the wiki. Say which holds, or reject it.")
    if other and resolution is None and not proposal.contradicts:
        _cite_again(filing, other)
        return
    entity = filing.entity()
    date = None if entity.data.get("date") is not None or proposal.secret else proposal.date
    if date and not canon.wiki.context().calendar.fault(date):
        entity.set("date", date.data())
    copied = Fact.model_fields.keys() - {"id", "about", "relation", "sets", "ends"}
    fact = filing.new_fact(**proposal.model_dump(include=copied), id=proposal.fact_id)
    _link(filing, fact, entity.id)
    fact.sets, fact.ends = _attributes(canon, proposal), canon.endings.of(proposal)
    is_apart = other is not None and other.fact.id not in fact.ends
    opposed = [other] if other and is_apart else list(filter(None, map(canon.fact, fact.ends)))
    if resolution == "separate" and not is_apart:
        fact.ends = []
    elif resolution:
        _resolve(fact, [held.fact.id for held in opposed], resolution)
    filing.add_fact(entity.id, fact)
    for held in opposed if fact.supersedes else ():
        _disprove(canon, held)
    filing.finish(None)


def _resolve(fact: Fact, opposed: list[str], resolution: Resolution) -> None:
    fact.ends = [ended for ended in fact.ends if ended not in opposed]
    if resolution == "ends":
        fact.ends += opposed
    elif resolution == "supersedes":
        fact.supersedes = opposed
    elif resolution == "hearsay" and opposed:
        fact.status, fact.status_reason = "hearsay", "It conflicts with an earlier fact."


def _link(filing: Filing, fact: Fact, holder_id: str) -> None:
    relation = filing.proposal.relation
    links = {name_key(linked.name): linked for linked in filing.proposal.about}
    if relation:
        links.setdefault(name_key(relation.to), Linked(name=relation.to))
    for key, linked in links.items():
        tie = relation if relation and name_key(relation.to) == key else None
        target = filing.target(linked)
        if target is None:
            filing.wait(Wait(fact=fact.id, name=linked.name, relation=tie))
        elif target != holder_id and target not in fact.about:
            fact.about.append(target)
            fact.relation = tie.model_copy(update={"to": target}) if tie else fact.relation


def _attributes(canon: DraftedCanon, proposal: Proposal) -> dict[str, str]:
    """As they are stored: an entity by its id, so that it is followed through a rename."""
    stored = dict(proposal.sets)
    for name, value in stored.items():
        if name in (STATE, KIND, PROGRESS):
            stored[name] = usual_word(name, value)
        elif value and len(canon.named(value)) == 1:
            stored[name] = canon.reference(value)
    return stored


def _cite_again(filing: Filing, other: OwnedFact) -> None:
    canon, proposal, old = filing.canon, filing.proposal, other.fact
    holder = canon.entities[other.entity_id]
    cited = (proposal.citation, *proposal.also_cited)
    fresh = [citation.data() for citation in cited if citation not in old.citations]
    holder.set_on_fact(old.id, also_cited=[*items(holder.fact(old.id), "also_cited"), *fresh])
    if canon.entity_of(proposal) and filing.entity().id == holder.id:
        _fill_in(filing, other)
    canon.endings.redirect(proposal, old.id)
    filing.finish("cited")


def _fill_in(filing: Filing, other: OwnedFact) -> None:
    """Gives the older fact what the repeat sets or ends, where that was as true then as now."""
    canon, proposal, old = filing.canon, filing.proposal, other.fact
    holder, is_same_game = canon.entities[other.entity_id], old.source_id == proposal.source_id
    for name, value in _attributes(canon, proposal).items():
        is_said = f" {name_key(proposal.sets[name])} " in f" {name_key(old.text)} "
        if value and (is_same_game or is_said) and not canon.setting(holder.id, name):
            stored = holder.fact(old.id).get("sets") or {}
            if isinstance(stored, dict):
                holder.set_on_fact(old.id, sets=stored | {name: value})
                filing.note(mark("sets", old.id, name))
    ends = [i for i in canon.endings.of(proposal) if i not in (old.id, *old.ends)]
    if ends and is_same_game:
        holder.set_on_fact(old.id, ends=[*old.ends, *ends])
        canon.endings.note(old.model_copy(update={"ends": ends}))


def _disprove(canon: DraftedCanon, other: OwnedFact) -> None:
    if other.fact.status != "disproven":
        canon.entities[other.entity_id].set_on_fact(
            other.fact.id, status="disproven", status_before=other.fact.status, status_since=None
        )
