"""Approves a game's scenes and its recap, under an event of its own."""

from auto_lorebook.lore.entity import ACCOUNT, Scene, fact_id, scene_id
from auto_lorebook.lore.proposal import Wait, scene_mark
from auto_lorebook.lore.transcript import locators_meet
from auto_lorebook.lore.view import is_secret_entity
from auto_lorebook.review.filing import Filing
from auto_lorebook.store.draft import items
from auto_lorebook.wiki.entity_draft import EntityDraft


def approve_story(filing: Filing) -> None:
    event = _game(filing)
    scene_ids = _add_scenes(filing, event)
    if filing.proposal.section == ACCOUNT:
        _write_recap(filing, event, scene_ids)
        filing.finish(None)
    else:
        filing.finish("filed")


def _game(filing: Filing) -> EntityDraft:
    canon, proposal = filing.canon, filing.proposal
    if not (event_id := canon.entity_of(proposal)):
        name, number = proposal.entity, 1
        while canon.named(name):
            name = f"{proposal.entity} ({filing.source_id if number == 1 else number})"
            number += 1
        canon.wiki.refuse_if_broken(name)
        event_id = canon.create(name, "events", filing.source_id).id
    event = canon.entities[event_id]
    event.set("recap_of", proposal.recap_of or filing.source_id)
    return event


def _add_scenes(filing: Filing, event: EntityDraft) -> list[str]:
    """Returns the ids of the scenes that the recap tells of, wherever they are filed."""
    filed = [
        (holder, scene)
        for holder in filing.canon.wiki.index.with_scenes()
        for scene in holder.scenes
        if scene.source_id == filing.source_id
    ]
    hidden = [scene for holder, scene in filed if scene.secret or is_secret_entity(holder)]
    known = {scene.id for _, scene in filed} | {s.get("id") for s in items(event.data, "scenes")}
    told: list[str] = []
    for proposed in filing.proposal.scenes:
        scene = proposed.model_copy(update={"source_id": proposed.source_id or filing.source_id})
        scene.id = scene.id or scene_id(scene)
        if scene.id not in known:
            known.add(scene.id)
            meetings = (locators_meet(scene.locator, other.locator) for other in hidden)
            scene.secret |= filing.proposal.secret or any(m is not False for m in meetings)
            _cast(filing, event, scene)
            event.add_scene(scene.data())
            filing.note(scene_mark(scene))
        if not proposed.secret:  # a recap is made without those
            told.append(scene.id)
    return told if filing.proposal.scenes else [scene.id for _, scene in filed]


def _cast(filing: Filing, event: EntityDraft, scene: Scene) -> None:
    """Names become ids. Someone who is not in the wiki joins if this review brings them in."""
    found: dict[str, str] = {}
    for role in ("present", "mentioned"):
        for name in getattr(scene, role):
            if filing.canon.named(name):
                found.setdefault(filing.canon.reference(name), role)
            else:
                filing.wait(Wait(fact=scene.id, name=name, event=event.id, role=role))
    scene.present = [person for person, role in found.items() if role == "present"]
    scene.mentioned = [person for person, role in found.items() if role == "mentioned"]


def _write_recap(filing: Filing, event: EntityDraft, scene_ids: list[str]) -> None:
    """It takes the place of one from an earlier reading, and is as secret as that was."""
    proposal = filing.proposal
    earlier = [fact for fact in event.entity.account if fact.drawn_from]
    for old in earlier:
        if event.has_fact(old.id):
            event.remove_fact(old.id)
    paragraphs = dict.fromkeys(filter(None, map(str.strip, proposal.text.split("\n\n"))))
    for number, text in enumerate(paragraphs):
        fact = filing.new_fact(
            id=fact_id(proposal.id, text) if number else proposal.id,
            text=text,
            text_source=None if number else proposal.text_source,
            section=ACCOUNT,
            secret=proposal.secret or any(old.secret for old in earlier),
            drawn_from=scene_ids or [filing.source_id],
            source_id=filing.source_id,
            locator=proposal.locator,
        )
        filing.add_fact(event.id, fact)
