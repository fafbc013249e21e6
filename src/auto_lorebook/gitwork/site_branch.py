"""The branch of a git remote that holds a published site.

It only ever has one commit, made in a repository of its own. So no file of the wiki can be in its
history, and what a later site leaves out is in no earlier commit either.
"""

import os
import re
from pathlib import Path

from auto_lorebook.gitwork.repository import git, is_under_git
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.store.layout import CONTEXT

# A hook sets these to the wiki's own repository.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
)
_AUTHOR = {"NAME": "Auto-Lorebook", "EMAIL": "site@auto-lorebook.invalid"}
_PLAIN = ("-c", "core.autocrlf=false", "-c", "core.symlinks=false")
_LOGIN = re.compile(r"(?<=://)[^/@]*:[^/@]*@|(?<=https://)[^/@]*@")
_ADDRESS = re.compile(r"(?:\w[\w+]*://)?(?:[^/@]+@)?([\w.-]{2,})(?::\d+(?=/))?[:/]/*(.+)")


def without_login(text: str) -> str:
    return _LOGIN.sub("", text)


def _is_local(remote: str) -> bool:
    return not re.match(r"\w[\w+]*://|[^/\\]{2,}:", remote)


def _remotes(root: Path) -> dict[str, str]:
    listed = git(root, "remote", "-v", allow=(0, 128)) if is_under_git(root) else ""
    found = dict(re.findall(r"(?m)^(\S+)\t(.+) \(push\)$", listed))
    return {n: str((root / url).resolve()) if _is_local(url) else url for n, url in found.items()}


def address_of(remote: str, root: Path) -> str:
    """`remote` is an address, a folder, or the name of a remote of the wiki at `root`."""
    if not remote.strip() or remote.startswith("-") or "::" in remote.partition("[")[0]:
        raise LoreError(f'"{remote}" is not a git address. Give one as `git clone` would take it.')
    if named := _remotes(root).get(remote):
        return named
    try:
        return str(Path(remote).expanduser().resolve()) if _is_local(remote) else remote
    except RuntimeError:
        raise LoreError(f"{remote} leads nowhere: check any ~user or link in it.") from None


def _place(address: str) -> str:
    """The same for every way of writing one repository's address."""
    address = address.removeprefix("file://").rstrip("/").removesuffix(".git").rstrip("/")
    found = None if _is_local(address) else _ADDRESS.fullmatch(address)
    return f"{found[1]}/{found[2]}".lower() if found else address


def pages_url(address: str) -> str | None:
    """Where GitHub Pages serves a repository that has no domain of its own."""
    found = None if _is_local(address) else _ADDRESS.fullmatch(address.rstrip("/"))
    if not found or found[1].lower() != "github.com":
        return None
    owner, _, name = found[2].removesuffix(".git").partition("/")
    home = f"{owner.lower()}.github.io"
    return f"https://{home}/" if name.lower() == home else f"https://{home}/{name}/"


class SiteBranch:
    def __init__(self, address: str, name: str, scratch: Path) -> None:
        self.address, self.name, self._scratch = address, name, scratch
        self._ref = f"refs/heads/{name}"
        self._git("init", "--quiet", "--bare", "--template=")
        if not self._git("check-ref-format", "--normalize", self._ref, allow=(0, 1)):
            raise LoreError(f'"{name}" cannot be the name of a branch. Try --branch gh-pages.')
        rows = (
            row.split("\t") for row in self._remote("ls-remote", "--heads", address).splitlines()
        )
        self._heads = {ref: commit for commit, ref in rows}
        self._tip = self._heads.get(self._ref, "")

    def _git(self, *args: str, tree: Path | None = None, allow: tuple[int, ...] = (0,)) -> str:
        env = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        env |= {f"GIT_{w}_{k}": v for w in ("AUTHOR", "COMMITTER") for k, v in _AUTHOR.items()}
        env["GIT_DIR"] = str(self._scratch / "git")
        if tree:
            env |= {"GIT_WORK_TREE": str(tree), "GIT_INDEX_FILE": f"{tree}.index"}
        return git(tree or self._scratch, *_PLAIN, *args, allow=allow, env=env).strip()

    def _remote(self, *args: str) -> str:
        try:
            return self._git(*args)
        except LoreError as error:
            said = (
                str(error)
                .removeprefix(f"git failed in {self._scratch}: ")
                .partition("\n\n")[0]
                .rstrip(".")
            )
            if "stale info" in str(error):
                raise LoreError("Someone else has just published. Run this again.") from None
            advice = "Check that the repository exists, and that `git push` to it works."
            raise LoreError(
                without_login(f"git could not use {self.address}: {said}. {advice}")
            ) from None

    def check_out(self, folder: Path) -> bool:
        """Puts what is published now in `folder`. False if there is no such branch yet."""
        folder.mkdir()
        if self._tip:
            self._remote("fetch", "--quiet", "--depth=1", self.address, self._ref)
            self._tip = self._git("rev-parse", "FETCH_HEAD")
            self._git("read-tree", self._tip, tree=folder)
            self._git("checkout-index", "--all", tree=folder)
        return bool(self._tip)

    def holds_a_wiki(self, root: Path) -> bool:
        """Whether the same repository is, or has on another branch, the wiki at `root` or any."""
        own = [*_remotes(root).values(), *map(str, (root, *root.parents))]
        if _place(self.address) in map(_place, own):
            return True
        if not (others := {ref: tip for ref, tip in self._heads.items() if ref != self._ref}):
            return False
        self._remote("fetch", "--quiet", "--depth=1", self.address, *others)
        listings = (self._git("ls-tree", "-r", "--name-only", tip) for tip in others.values())
        return any(path.endswith(CONTEXT) for paths in listings for path in paths.splitlines())

    def commit(self, folder: Path) -> str | None:
        """None if the branch is just this already, with no history."""
        self._git("add", "--all", "--force", tree=folder)
        tree = self._git("write-tree", tree=folder)
        was = self._git("cat-file", "commit", self._tip) if self._tip else ""
        if was.startswith(f"tree {tree}\nauthor "):
            return None
        return self._git("commit-tree", "--no-gpg-sign", "-m", "Publish the site", tree)

    def push(self, commit: str) -> None:
        lease = f"--force-with-lease={self._ref}:{self._tip}"
        self._remote("push", "--quiet", lease, self.address, f"{commit}:{self._ref}")
