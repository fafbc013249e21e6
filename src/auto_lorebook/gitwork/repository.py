"""The git repository round a wiki. Only `git setup`, merges and `--commit` need one."""

import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from auto_lorebook.lore.entity import CATEGORIES
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.store import layout
from auto_lorebook.store.draft import Draft

ATTRIBUTES = ".gitattributes"
_DRIVER = "merge.auto-lorebook.driver"
_MERGED = (
    *(f"{category}/*.yaml" for category in CATEGORIES),
    f"{layout.DECISIONS}/*.yaml",
    f"{layout.SOURCES}/*/info.yaml",
    layout.CONTEXT,
    layout.CORRECTIONS,
)
# What is being merged in may be on no branch of this clone yet.
_INCOMING = ("--ignore-missing", "MERGE_HEAD", "FETCH_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")
_NOTES_RULE = f"*{layout.NOTES} merge=auto-lorebook"
_RULES = (
    f"/{layout.SOURCES}/*/* -text",  # a source is kept byte for byte, on Windows too
    *(f"/{pattern} merge=auto-lorebook" for pattern in _MERGED),
    # A union never conflicts, even in a clone with no driver, and `render` then tidies it.
    *(f"/{category}/*.md merge=union" for category in (*CATEGORIES, layout.GAMES)),
    # After the rule for pages, which would keep both wordings of a line without a word.
    *(f"/{category}/{_NOTES_RULE}" for category in CATEGORIES),
    f"/{layout.INDEX_PAGE} merge=union",
    f"/{layout.PROSE}/*/*.yaml merge=auto-lorebook-ours",
    f"/{layout.LAST_CONTEXT} merge=auto-lorebook-ours",
)


def git(
    root: Path,
    *args: str,
    given: str = "",
    allow: Collection[int] = (0,),
    env: dict[str, str] | None = None,
) -> str:
    return _run(root, *args, given=given, allow=allow, env=env).decode(errors="replace")


def _run(
    root: Path,
    *args: str,
    given: str,
    allow: Collection[int] = (0,),
    env: dict[str, str] | None = None,
) -> bytes:
    try:
        ran = subprocess.run(
            ["git", *args], cwd=root, input=given.encode(), capture_output=True, env=env
        )
    except FileNotFoundError:
        raise LoreError("git is not installed, or not on the PATH. Install it.") from None
    if ran.returncode not in allow:
        said = (ran.stderr or ran.stdout).decode(errors="replace").strip()
        raise LoreError(f"git failed in {root}: {said or f'exit code {ran.returncode}'}.")
    return ran.stdout


def is_repository(root: Path) -> bool:
    return git(root, "rev-parse", "--is-inside-work-tree", allow=(0, 128)).strip() == "true"


def require_repository(root: Path) -> None:
    if not is_repository(root):
        raise LoreError(f"{root} is not in a git repository. Run `auto-lorebook git setup` first.")


def _missing_rules(attributes: bytes) -> list[str]:
    present = attributes.decode(errors="replace").splitlines()
    missing = {rule for rule in _RULES if rule not in present}
    # A rule for pages that is added now would override one for notes that stands above it.
    missing |= {rule.replace("*.md merge=union", _NOTES_RULE) for rule in missing}
    return [rule for rule in _RULES if rule in missing]


def add_attributes(draft: Draft) -> None:
    current = draft.read(ATTRIBUTES) or b""
    if missing := _missing_rules(current):
        block = "\n".join(["# Added by `auto-lorebook git setup`.", *missing, ""]).encode()
        draft.write(ATTRIBUTES, (current.rstrip(b"\r\n") + b"\n\n" if current else b"") + block)


def install_driver(root: Path) -> None:
    """By this Python's path, since git may run where the environment is not activated."""
    python = shlex.quote(Path(sys.executable).as_posix())
    git(root, "config", "merge.auto-lorebook.name", "Merges lore by fact and field")
    git(root, "config", _DRIVER, f"{python} -m auto_lorebook git merge-file %O %A %B %P")
    git(root, "config", "merge.auto-lorebook-ours.driver", "true")


def is_under_git(root: Path) -> bool:
    return any((folder / ".git").exists() for folder in (root, *root.parents))


def past_versions(root: Path, paths: Collection[str], commits: int) -> Iterator[tuple[str, bytes]]:
    """What these files held round the last commits to them, on any branch. Nothing without git."""
    if not is_under_git(root):
        return
    with suppress(LoreError):
        options = ("--all", "--full-history", "-m", "--raw", "--no-abbrev", "--no-renames", "-z")
        command = (
            "--literal-pathspecs",
            "log",
            *options,
            "--root",
            "--format=",
            *_INCOMING,
            "--stdin",
        )
        log = git(root, *command, f"-n{commits * len(paths)}", given="\n".join(["--", *paths, ""]))
        rows = re.findall(r":\d+ \d+ (\w+) (\w+) \w\0([^\0]+)", log)
        blobs = {blob: path for *pair, path in rows for blob in pair if blob.strip("0")}
        stream = io.BytesIO(_run(root, "cat-file", "--batch", given="\n".join(blobs)))
        for path in blobs.values():
            if (size := stream.readline().split()[-1]).isdigit():
                yield path, stream.read(int(size) + 1)[:-1]


def lacks_driver(root: Path) -> bool:
    """Whether the wiki is under git, but this clone cannot merge all of it by fact."""
    if not is_under_git(root):
        return False
    try:
        command = shlex.split(git(root, "config", "--get", _DRIVER, allow=(0, 1)))
    except (LoreError, ValueError):
        return False
    try:
        missing = _missing_rules((root / ATTRIBUTES).read_bytes())  # as after an upgrade
    except OSError:
        return True
    return bool(missing) or not (command and os.access(command[0], os.X_OK))


def unmerged(root: Path) -> list[str]:
    """The files at which a merge has stopped. Nothing without git."""
    if is_under_git(root):
        with suppress(LoreError):
            rows = git(root, "ls-files", "--unmerged", "-z", ".").split("\0")
            return sorted({row.partition("\t")[2] for row in rows if row})
    return []


def changed(root: Path) -> dict[str, str]:
    """Each file that differs from HEAD, and git's letter for how it differs from what is staged."""
    status = git(root, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", ".")
    prefix = git(root, "rev-parse", "--show-prefix").strip()
    return {row[3:].removeprefix(prefix): row[1] for row in status.split("\0") if row}


def commit(root: Path, paths: Collection[str], message: str) -> bool:
    """Commits these files alone, whatever else is staged. False if none differs from HEAD."""
    dirty = changed(root)
    chosen = sorted(dirty.keys() & set(paths))
    if not chosen:
        return False
    listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
    if unstaged := [path for path in chosen if dirty[path] != " "]:
        git(root, "--literal-pathspecs", "add", *listed, given="\0".join(unstaged))
    with tempfile.TemporaryDirectory() as folder:
        # From a file, since an argument can hold only what the locale can spell.
        text = Path(folder, "message")
        text.write_bytes(message.encode())
        command = ("--literal-pathspecs", "commit", "--only", "--file", str(text), *listed)
        git(root, *command, given="\0".join(chosen))
    return True


def untracked(root: Path, paths: Collection[str]) -> list[str]:
    """Those of these files that git neither has nor ignores."""
    others = git(root, "ls-files", "--others", "--exclude-standard", "-z", ".")
    return sorted(set(others.split("\0")) & set(paths))
