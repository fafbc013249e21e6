"""Compiles a `/pattern/` key, which books write for JavaScript, unless that would cost too much."""

import re

import regex

# A repeat is compiled as that many copies, so twenty characters can ask for gigabytes.
MAX_SIZE = 10_000
_WORTH_CACHING = 500

_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL, "v": regex.VERSION1}
_TOKEN = re.compile(
    r"""\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}
    | \\u\{[0-9a-fA-F]{1,6}\} | \\u[0-9a-fA-F]{4} | \\x[0-9a-fA-F]{2}
    | \\[pPN]\{[\w =^-]+\} | \\k<\w+> | \\c[A-Za-z] | \\.
    | \{(?:\d+,?|\d*,\d+)\} | .""",
    re.VERBOSE | re.DOTALL,
)
# Any other kind of group could hide a repeat from the count below, or call itself.
_GROUP = re.compile(r"\((?!\?)|\(\?(?:[:=!<>]|P[<=]|[aimsu-]+[:)])")
_POSIX_CLASS = re.compile(r"\[:\^?[a-z]+:\]")
_MEANINGFUL = "ABDSWZbdfnrstvw"  # after a backslash. Any other letter stands for itself.
# JavaScript's words are ASCII, so it finds "Anna" between two Chinese characters.
_BOUNDARY = r"(?:\b|(?<![A-Za-z0-9_])(?=[A-Za-z0-9_])|(?<=[A-Za-z0-9_])(?![A-Za-z0-9_]))"


class TooLargeError(Exception):
    pass


def compiled(source: str, flags: str) -> "regex.Pattern[str]":
    """Raises `regex.error` if it is no pattern."""
    written, size = _translated(source, sets_nest="v" in flags)
    options = sum(_FLAGS.get(flag, 0) for flag in set(flags))
    start = r"\A" if "y" in flags else ""
    return regex.compile(f"{start}(?:{written})", options, cache_pattern=size < _WORTH_CACHING)


def _translated(source: str, sets_nest: bool) -> tuple[str, int]:
    """In the dialect of `regex`, and how many parts it has with its repeats written out."""
    written, at = [], 0
    sizes, last = [0], 0  # of each group that is open, and of what a repeat would apply to
    while found := _TOKEN.match(source, at):
        token, start, at = found[0], at, found.end()
        if token == "(":
            if not _GROUP.match(source, start):
                raise regex.error("JavaScript has no such group")
            sizes.append(1)
            last = 0
        elif token == ")":
            if len(sizes) == 1:
                raise regex.error("unbalanced parenthesis")
            last = sizes.pop()
            sizes[-1] += last
        elif token == "+" or (token[0] == "{" and token != "{"):
            least = "1" if token == "+" else token[1:-1].partition(",")[0]
            copies = last * int(least.lstrip("0")[:9] or 0)
            sizes[-1] += copies
            last += copies
        else:
            if token == "[":
                token, at = _set(source, at, sets_nest)
            else:
                token = _BOUNDARY if token == r"\b" else _plain(token)
            last = 1 + len(token) // 10  # a long set has many parts
            sizes[-1] += last
        if sizes[-1] > MAX_SIZE + len(source):
            raise TooLargeError
        written.append(token)
    return "".join(written), sum(sizes)


def _set(source: str, at: int, sets_nest: bool) -> tuple[str, int]:
    """The set whose bracket stands before `at`, and where it ends."""
    for empty, meaning in (("]", "(?!)"), ("^]", r"[\s\S]")):
        if source.startswith(empty, at):
            return meaning, at + len(empty)
    written, depth = ["["], 1
    while depth:
        found = _POSIX_CLASS.match(source, at) or _TOKEN.match(source, at)
        if not found or (found[0] == "]" and written[-1] in ("[", "^") and depth > 1):
            raise regex.error("unterminated character set")
        token, at = found[0], found.end()
        if token == "[" and sets_nest:
            depth += 1
        elif token == "]":
            depth -= 1
        else:
            token = r"\[" if token == "[" else _plain(token)
        written.append(token)
    return "".join(written), at


def _plain(token: str) -> str:
    if token == "{":  # or `regex` would read "{e}" as leave to match roughly
        return r"\{"
    if not token.startswith("\\") or token == "\\":
        return token
    kind, rest = token[1], token[2:]
    if not rest:
        return kind if kind.isalpha() and kind not in _MEANINGFUL else token
    if kind == "k":
        return f"(?P={rest[1:-1]})"
    if kind == "c":
        return f"\\x{ord(rest) % 32:02x}"
    if kind == "u" and rest.startswith("{"):
        return f"\\U{rest[1:-1]:0>8}"
    if kind == "u" and "\\" in rest:  # the two halves of an emoji
        return bytes.fromhex(rest.replace("\\u", "")).decode("utf-16-be")
    return token
