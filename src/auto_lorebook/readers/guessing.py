"""The likeliest encoding of text that is not UTF-8, without garbling Western names."""

import re

_SAMPLE_BYTES = 65536
# Ties go to the first. General detectors misjudge English with a few accented names in it.
_LATIN = ("cp1252", "mac_roman", "cp1250", "cp850")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_HIGH = re.compile(r"[^\x00-\x7f]")
_LETTERS = frozenset("àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþßœšžąćčďęěłńňőřśťůűźżășţş")
_BETWEEN_WORDS = frozenset("’–—…\xa0\xad´")
_BESIDE_WORDS = frozenset("‘“”„«»¡¿•·°£€§©®™½¼¾×±")


def guess_utf16(data: bytes) -> str | None:
    """UTF-16 without its mark, which shows as a NUL beside every ASCII character."""
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) <= max(1, len(sample) // 20) or min(even, odd) * 10 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def guess_legacy(data: bytes) -> str | None:
    sample = _telling_lines(data)
    return _guess_latin(sample) or _guess_other(sample)


def _telling_lines(data: bytes) -> bytes:
    lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
    first = _HIGH_RUN.search(lines)
    start = max(0, first.start() - 200) if first else 0
    sample = lines[start : start + _SAMPLE_BYTES]
    # Ending on a whole line keeps a two-byte character in one piece.
    return sample if len(sample) < _SAMPLE_BYTES else sample.rpartition(b"\n")[0] or sample


def _guess_latin(sample: bytes) -> str | None:
    runs = [len(run) for run in _HIGH_RUN.findall(sample)]
    # Accents come singly among ASCII letters; other scripts fill whole words.
    if sum(run for run in runs if run > 3) > sum(runs) * 0.3:
        return None
    oddities = {codec: _oddities(sample.decode(codec, "replace")) for codec in _LATIN}
    best = min(oddities, key=oddities.__getitem__)
    return best if oddities[best] <= max(2, sum(runs) * 0.3) else None


def _oddities(text: str) -> int:
    text = f" {text} "
    return sum(_is_odd(*text[at.start() - 1 : at.end() + 1]) for at in _HIGH.finditer(text))


def _is_odd(before: str, character: str, after: str) -> bool:
    if character.lower() in _LETTERS:
        if character.isupper():
            return before.islower()
        return after.isupper() and not before.isupper()
    if character in _BESIDE_WORDS:
        return before.isalpha() and after.isalpha()
    return character not in _BETWEEN_WORDS


def _guess_other(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best else None
