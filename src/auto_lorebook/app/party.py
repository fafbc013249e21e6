"""Names the party, and says who joins and leaves it. Each membership is a fact."""

from collections.abc import Sequence

from auto_lorebook.app.changes import apply
from auto_lorebook.app.entities import apply_setter
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.curation.attributes import Setter
from auto_lorebook.curation.entities import new_entity, rename_entity
from auto_lorebook.lore.attributes import LOCATION, STATE
from auto_lorebook.lore.entity import Entity, Relation
from auto_lorebook.lore.errors import LoreError, did_you_mean
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.relation_types import MEMBER
from auto_lorebook.lore.source import WikiContext
from auto_lorebook.lore.view import is_secret_fact
from auto_lorebook.store.draft import Draft, place
from auto_lorebook.store.layout import CONTEXT
from auto_lorebook.story.relations import add_step
from auto_lorebook.wiki.entity_draft import EntityDraft
from auto_lorebook.wiki.view.canon import Canon
from auto_lorebook.wiki.view.present import memberships
from auto_lorebook.wiki.view.seen import SeenEntity
from auto_lorebook.wiki.wiki import Wiki

_UNNAMED = "The Party"


def _faction(wiki: Wiki, name: str) -> Entity | None:
    ids = [entity_id for entity_id in wiki.candidates(name) if entity_id.startswith("factions/")]
    return wiki.find(ids[0]) if ids else None


def _make_party(wiki: Wiki, draft: Draft, name: str) -> Entity:
    party = _faction(wiki, name) or new_entity(wiki, draft, name, "factions").entity
    place(draft.edit(CONTEXT, WikiContext), "party", party.id, WikiContext.model_fields)
    return party


def set_name(work: Workspace, name: str) -> None:
    """A faction of that name becomes the party. If there is none, the party is renamed."""
    wiki = work.wiki
    old, draft = Canon(wiki).party, wiki.draft(f"Name the party {name}")
    if old and name.strip() and not _faction(wiki, name):
        rename_entity(wiki, draft, wiki.find(old.id), name)
        apply(work, draft.change())
        return
    party = _make_party(wiki, draft, name)
    if apply(work, draft.change()) and old and old.id != party.id:
        merge = work.command("entities", "merge", old.id, party.id)
        work.user.warn(f"The members of {old.name} stay with it. If the two are one: `{merge}`.")


def add_members(work: Workspace, names: Sequence[str], source: str | None) -> None:
    """A new name becomes a character. A member who was missing or departed comes back."""
    wiki, canon = work.wiki, Canon(work.wiki)
    draft, question = wiki.draft(f"Add {', '.join(names)} to the party"), None
    party = canon.party or _make_party(wiki, draft, _UNNAMED)
    members = {held.entity_id for held in memberships(canon, party.id)}
    setter = Setter(canon, draft, source and wiki.sources.find(source).source_id)
    for name in {name_key(name): name for name in names}.values():
        if wiki.candidates(name):
            member = wiki.find(name)
        else:
            member = new_entity(wiki, draft, name, "characters").entity
            known = filter(None, map(wiki.index.name_of, wiki.index.in_category("characters")))
            if hint := did_you_mean(name, known):
                question = f'No entity is called "{name}".{hint} Make a new character?'
        secret = wiki.index.is_secret_alias(name) or setter.would_reveal(member)
        if member.id not in members:
            text = f"{member.name} is a member of {party.name}."
            fields = {"text": text, "source_id": setter.source_id, "secret": secret}
            tie = Relation(to=party.id, type=MEMBER)
            joined = add_step(wiki, EntityDraft(draft, member.id), tie, **fields)
            if secret:
                setter.kept_secret(joined)
            members.add(member.id)
        seen = canon.entity(member.id)
        if seen and seen.state in ("missing", "departed"):
            text = f"{member.name} is back with {party.name}."
            setter.set(seen, STATE, "active", text=text, secret=secret or None)
        elif seen and seen.state == "deceased":
            revive = work.command("entities", "set", member.slug, "state=active")
            work.user.warn(f"{member.name} is deceased. To bring them back, run `{revive}`.")
    if question and work.user.yes:
        work.user.warn(question.replace("Make a new character?", "It is made anew."))
    apply_setter(work, setter, question)


def move(work: Workspace, place: str, source: str | None) -> None:
    wiki, canon = work.wiki, Canon(work.wiki)
    draft = wiki.draft(f"Move the party to {place}")
    setter = Setter(canon, draft, source and wiki.sources.find(source).source_id)
    setter.set(_existing(canon), LOCATION, place)
    apply_setter(work, setter)


def _existing(canon: Canon) -> SeenEntity:
    if not canon.party:
        raise LoreError("There is no party yet. Start one with `auto-lorebook party add NAME`.")
    return canon.party


def remove_members(work: Workspace, names: Sequence[str], source: str | None) -> None:
    wiki, canon = work.wiki, Canon(work.wiki)
    party = _existing(canon)
    ties = dict(memberships(canon, party.id))
    source_id = wiki.sources.find(source).source_id if source else wiki.sources.latest()
    leaving = {member.id: member for member in map(wiki.find, names)}.values()
    draft = wiki.draft(f"Take {', '.join(member.name for member in leaving)} out of the party")
    for member in leaving:
        if not (tie := ties.get(member.id)) or not tie.relation:
            raise LoreError(f"{member.name} is not in {party.name}. See `auto-lorebook party`.")
        add_step(
            wiki,
            EntityDraft(draft, member.id),
            Relation(to=party.id, type=tie.relation.type, status="resolved"),
            text=f"{member.name} left {party.name}.",
            ends=[tie.id],
            source_id=source_id,
            secret=is_secret_fact(tie),
            known_to=tie.known_to,
        )
    apply(work, draft.change())
