"""The claims of an approved reading: a person's bullets, joined to what the engine drafted."""

import re
from collections.abc import Sequence

from pydantic import Field
from rapidfuzz import fuzz

from auto_lorebook.lore.attributes import KNOWN
from auto_lorebook.lore.claim import Claim
from auto_lorebook.lore.corrections import Corrections
from auto_lorebook.lore.entity import fact_id
from auto_lorebook.lore.transcript import Turn
from auto_lorebook.pipeline.bullets import Bullet
from auto_lorebook.pipeline.read_stage import claim_bullet
from auto_lorebook.pipeline.reading_file import Reading


class ReadClaim(Claim):
    id: str = ""
    locator: str | None = None
    default_speaker: str | None = None
    by_hand: bool = False  # written or reworded by a person
    is_recalled: bool = False  # from a recap of earlier games

    @property
    def is_change(self) -> bool:
        return self.section in ("history", "whereabouts") or bool(self.sets.keys() & set(KNOWN))


class PlannedClaim(ReadClaim):
    repeats: str | None = None
    contradicts: str | None = None
    ends: list[str] = Field(default_factory=list)
    said_again: list[ReadClaim] = Field(default_factory=list)


def claims_of(
    source_id: str,
    reading: Reading,
    turns: Sequence[Turn],
    drafted: set[str],
    corrections: Corrections,
) -> list[ReadClaim]:
    originals: dict[str | None, list[Claim]] = {}
    for claims in reading.claims.values():
        for claim in claims:
            originals.setdefault(claim_bullet(claim, turns).locator, []).append(claim)
    found = []
    for part in reading.parts:
        for bullet in filter(lambda bullet: bullet.text, part.bullets):
            claim = _claim(bullet, originals.get(bullet.locator, []))
            claim.default_speaker, claim.by_hand = part.front.speaker, bullet.mark not in drafted
            claim.is_recalled = part.is_recap
            # From the words before correction, so that a new correction leaves the id alone.
            claim.id = fact_id(source_id, bullet.text)
            found.append(_corrected(claim, corrections))
    return found


def _claim(bullet: Bullet, nearby: list[Claim]) -> ReadClaim:
    """The bullet's words rule; the drafted claim that is most like it lends the rest."""

    def likeness(claim: Claim) -> tuple[float, bool]:
        return fuzz.ratio(claim.text, bullet.text), claim.subject == bullet.subject

    original = max(nearby, key=likeness, default=Claim(text=""))
    claim = ReadClaim(**original.model_dump(), locator=bullet.locator)
    if bullet.subject != claim.subject or likeness(original)[0] < 60:
        claim.relation, claim.date, claim.about, claim.sets = None, None, [], {}
    if bullet.status != claim.status:
        claim.status, claim.status_reason = bullet.status, None
    claim.text, claim.subject, claim.secret = bullet.text, bullet.subject, bullet.is_secret
    claim.flags = bullet.flags(claim.flags)
    return claim


def _corrected(claim: ReadClaim, corrections: Corrections) -> ReadClaim:
    mend = corrections.apply
    claim.text, claim.subject, claim.quote = map(mend, (claim.text, claim.subject, claim.quote))
    claim.about = [mend(name) for name in claim.about]
    claim.sets = {name: mend(value) for name, value in claim.sets.items()}
    if claim.relation:
        claim.relation.to = mend(claim.relation.to)
    return claim


def guess_subject(text: str) -> str:
    """For a bullet that names nobody known: its first run of capitalised words."""
    runs = re.findall(r"(?:\b[^\W\da-z][\w'’-]+ ?)+", text)
    names = (re.sub(r"^(?:The|An?)\b|['’]s\b.*", "", run).strip() for run in runs)
    return next(filter(None, names), "Unsorted")
