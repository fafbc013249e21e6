"""One form for each type of relation, and how it reads from either end."""

import re
from functools import lru_cache

MEMBER, LOCATED = "member", "located in"

# Each type, with its other spellings, and its phrase on the source's page and on the target's.
_TYPES = {
    LOCATED: ("located, in, within, lies, situated, location, based", "in", "contains"),
    MEMBER: ("membership, joined, party member", "member of", "members"),
    "part": ("", "part of", "includes"),
    "resident": ("lives, resides, inhabitant", "lives in", "home of"),
    "native": ("from, born, hails", "from", "birthplace of"),
    "leader": ("leads, head, commander, commands", "leads", "led by"),
    "ruler": ("rules, governs", "rules", "ruled by"),
    "founder": ("founded", "founded", "founded by"),
    "owner": ("owns, proprietor", "owns", "owned by"),
    "serves": ("servant, works, employee", "serves", "served by"),
    "employer": ("employs, hired", "employs", "works for"),
    "worships": ("worshipper, worshiper, follower", "worships", "worshipped by"),
    "ally": ("allied, allies", "ally of", "ally of"),
    "friend": ("friends", "friend of", "friend of"),
    "enemy": ("enemies, foe", "enemy of", "enemy of"),
    "rival": ("rivals", "rival of", "rival of"),
    "spouse": ("married", "married to", "married to"),
    "sibling": ("siblings", "sibling of", "sibling of"),
    "lover": ("", "lover of", "lover of"),
    "loves": ("", "loves", "loved by"),
    "mentor": ("teacher, mentors", "mentor of", "taught by"),
    "owes": ("debtor, indebted", "owes", "is owed by"),
    "protects": ("guards, protector", "protects", "protected by"),
    "killed": ("killer, slew, murdered", "killed", "killed by"),
    "giver": ("", "giver of", "given by"),
    "related": ("", "related to", "related to"),
}
_BY_SPELLING = {
    spelling: kind
    for kind, (others, _, _) in _TYPES.items()
    for spelling in (kind, *filter(None, others.split(", ")))
}
_OPENING = re.compile(r"^(?:(?:is|was|are|an?|the) )+")
_PREPOSITION = re.compile(r" (of|in|at|to|for|with|from|on|over|by)$")


@lru_cache(maxsize=1024)
def usual_type(typed: str) -> str:
    """Gives "located in" for "Located" and "is located at", and "daughter" for "daughter of"."""
    said = _OPENING.sub("", " ".join(re.sub(r"[_-]", " ", typed).lower().split()))
    bare = said if said.endswith(" by") else _PREPOSITION.sub("", said)
    return _BY_SPELLING.get(said) or _BY_SPELLING.get(bare) or said.removesuffix(" of") or "related"


def phrase(typed: str, *, outgoing: bool) -> str:
    """What stands before the other entity's name: "daughter of" one way, "daughter" the other."""
    kind = usual_type(typed)
    if kind in _TYPES:
        return _TYPES[kind][1 if outgoing else 2]
    is_verb = bool(_PREPOSITION.search(kind) or re.search(r"(?:[^su]s|ed)$", kind.split()[0]))
    if outgoing:
        return kind if is_verb else f"{kind} of"
    return f"{kind} them" if is_verb else kind
