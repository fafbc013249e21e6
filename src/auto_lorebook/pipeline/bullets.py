"""Claims and names as Markdown bullets that a person can read and edit.

    - **Subject** (hearsay, secret): What is claimed. [0:04:10-0:04:30]

Only the dash and the claim are needed. Any line that is not a bullet is a note, and is ignored.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from auto_lorebook.lore.claim import Claim, Name
from auto_lorebook.lore.entity import CATEGORIES, STATUSES, Status
from auto_lorebook.lore.markdown import escape, unescape
from auto_lorebook.lore.names import digest
from auto_lorebook.lore.record import one_line
from auto_lorebook.lore.stray_marks import says_secret
from auto_lorebook.lore.transcript import is_locator

_BULLET = re.compile(r"^ *[-*+][ \t]+(\S.*(?:\n[ \t]+(?![-*+] )\S.*)*)", re.MULTILINE)
_HEAD = re.compile(
    r"\*\*((?:\\.|[^\\*])+?)(?:\*\*(?: ?\(([\w ,]*)\))? ?(?::|$)|:\*\* (?!\([\w ,]*\):)) *"
)
_LOCATOR = re.compile(r"(?<!\\)\[([^\[\]]+)\]$")
_SUMMARY = " — "  # parts a name's aliases from what it is
_UNSURE = "The reading marks this as unsure."
_EARLIER_DOUBT = re.compile(r"\[[\d:]+\] uncertain ")


@dataclass(frozen=True)
class Bullet:
    text: str
    subject: str = ""
    tags: tuple[str, ...] = ()  # a status, "secret", "unsure"
    locator: str | None = None

    @classmethod
    def of(cls, claim: Claim, locator: str | None) -> "Bullet":
        marks = {claim.status: claim.status != "authoritative", "secret": claim.secret}
        tags = tuple(tag for tag, on in {**marks, "unsure": claim.flags}.items() if on)
        return cls(one_line(claim.text), one_line(claim.subject), tags, locator)

    @property
    def status(self) -> Status:
        return next((status for status in STATUSES if status in self.tags), "authoritative")

    @property
    def is_secret(self) -> bool:
        return any(map(says_secret, self.tags))

    @property
    def mark(self) -> str:
        """Tells this bullet from any edit of it."""
        return digest(self.markdown(), length=6)

    def flags(self, drafted: list[str]) -> list[str]:
        """An engine's doubts last for as long as the tag does."""
        return (drafted or [_UNSURE]) if "unsure" in self.tags else []

    def markdown(self) -> str:
        tags = f" ({', '.join(self.tags)})" if self.tags else ""
        head = f"**{escape(self.subject)}**{tags}: " if self.subject else ""
        return f"- {head}{escape(self.text)}" + (f" [{self.locator}]" if self.locator else "")


def parse_bullets(body: str) -> list[Bullet]:
    lines = (one_line(found[1]) for found in _BULLET.finditer(body))
    return [_bullet(line) for line in lines if not _EARLIER_DOUBT.match(line)]


def _bullet(line: str) -> Bullet:
    locator = None
    if (cited := _LOCATOR.search(line)) and is_locator(cited[1]):
        line, locator = line[: cited.start()].rstrip(), cited[1]
    head = _HEAD.match(line)
    if not head:
        return Bullet(unescape(line), locator=locator)
    tags = tuple(re.findall(r"\w+", (head[2] or "").lower()))
    return Bullet(unescape(line[head.end() :]), unescape(head[1]).strip(), tags, locator)


def name_bullet(name: Name) -> str:
    aliases = f": {'; '.join(map(escape, name.aliases))}" if name.aliases else ""
    summary = f"{aliases or ':'}{_SUMMARY}{escape(name.summary)}" if name.summary else aliases
    tags = f"{name.category}, unsure" if name.flags else name.category
    return f"- **{escape(name.name)}** ({tags}){summary}"


def player_bullet(name: Name) -> str:
    return f"- **{escape(name.name)}**: {escape(name.played_by or '')}"


def parse_names(body: str, drafted: Sequence[Name] = ()) -> list[Name]:
    """The names in a list of `name_bullet`s, whose order gives their weight.

    The bullets rule. What an engine `drafted` lends each its quote, its part and its doubts.
    """
    bullets = [bullet for bullet in parse_bullets(body) if bullet.subject]
    quotes, flags = {n.name: n.quote for n in drafted}, {n.name: n.flags for n in drafted}
    minor = {name.name for name in drafted if name.is_minor}
    return [
        Name(
            name=bullet.subject,
            category=next((c for c in CATEGORIES if {c, c[:-1]} & set(bullet.tags)), "concepts"),
            aliases=[alias.strip() for alias in aliases.split(";") if alias.strip()],
            summary=summary.strip() or None,
            weight=len(bullets) - position,
            is_minor=bullet.subject in minor,
            quote=quotes.get(bullet.subject, ""),
            flags=bullet.flags(flags.get(bullet.subject, [])),
        )
        for position, bullet in enumerate(bullets)
        for aliases, _, summary in [f" {bullet.text}".partition(_SUMMARY)]
    ]
