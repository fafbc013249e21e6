"""Knows a chapter's title by its wording, for files with no markup to show it."""

import re

_SPELT = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven"
    "|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ](?:one|two|three|four|five"
    "|six|seven|eight|nine))?|(?:the )?(?:first|second|third|fourth|fifth|sixth|seventh|eighth"
    "|ninth|tenth|last)"
)
_CHAPTER = "chapter|chapitre|cap[ií]tulo|capitolo|kapitel|hoofdstuk|rozdział|глава"
_TITLE = re.compile(
    rf"(?P<name>(?:(?P<chapter>{_CHAPTER})|part|book|act|session|episode) "
    rf"(?:\d{{1,4}}|(?=[ivxlc])c{{0,3}}(?:xc|xl|l?x{{0,3}})(?:ix|iv|v?i{{0,3}})|{_SPELT})"
    r"|appendix \w|prologue|epilogue|interlude)"
    r"(?:$|[.:]$| ?[:.–—-] |[–—]| (?-i:[^\W\da-z](?!.*[.,]$)))"
    r"|(?P<unspaced>第[\d〇零一二三四五六七八九十百千]{1,8}[章回話])(?!.*。)",
    re.IGNORECASE,
)
_LONGEST_TITLE = 120


def chapter_name(text: str) -> str | None:
    """Gives "chapter 3" for a line such as `CHAPTER 3: The Ferry`, but not `Chapter 3 was long.`"""
    found = _TITLE.match(text) if len(text) <= _LONGEST_TITLE else None
    return (found["name"] or found["unspaced"]).casefold() if found else None


def names_a_chapter(text: str) -> bool:
    """As against a part, an act or a prologue."""
    found = _TITLE.match(text)
    return bool(found and (found["chapter"] or found["unspaced"]))
