"""The folder in which prompts wait, and in which a person saves replies, however they name them."""

import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from auto_lorebook.files.atomic import read_if_there, replace_private
from auto_lorebook.files.prompt_files import PROMPT, REPLIES, is_prompt_or_reply
from auto_lorebook.lore.errors import FileError, LoreError

MAX_REPLY_BYTES = 2_000_000
END = "(End of the prompt.)"
_WAITING = ".waiting-prompts"  # lists those that were last handed out


def _text(path: Path) -> str:
    if path.is_file() and path.stat().st_size > MAX_REPLY_BYTES:
        problem = f"it has over {MAX_REPLY_BYTES:,} bytes. Put only the model's reply in it."
        raise FileError(str(path), problem)
    data = read_if_there(path) or b""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    # Whoever copies the whole page copies the prompt too, and its example is no reply.
    return text.rpartition(END)[2].strip()


def _job(name: str) -> str:
    return re.sub(r"(-\d+)?-[0-9a-f]{6}(-part\d+)?$", "", name)


class PromptFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def prompt_path(self, name: str) -> Path:
        return self.path / f"{name}{PROMPT}"

    def reply_path(self, name: str) -> Path:
        paths = [self.path / f"{name}{ending}" for ending in REPLIES]
        return next((path for path in paths if path.exists()), paths[0])

    def reply(self, name: str) -> str:
        """One that was saved in the prompt's own file, or under any name, is put in its place."""
        if text := _text(self.reply_path(name)):
            return text
        if self.prompt_path(name).exists() and (
            text := _text(self.prompt_path(name)) or self._stray(name)
        ):
            self.save_reply(name, text)
        return text

    def _stray(self, name: str) -> str:
        naming = re.compile(rf"""["“]prompt["”]\s*:\s*["“]{re.escape(name)}["”]""")
        for path in sorted(self.path.iterdir()):
            is_text = path.suffix.lower() in (".txt", ".json", ".md") and path.is_file()
            is_free = is_text and not is_prompt_or_reply(path.name)
            if (
                is_free
                and path.stat().st_size <= MAX_REPLY_BYTES
                and naming.search(text := _text(path))
            ):
                return text
        return ""

    def save_reply(self, name: str, text: str) -> None:
        data = text.encode(errors="replace")
        if len(data) > MAX_REPLY_BYTES:
            raise LoreError(f"A reply may have at most {MAX_REPLY_BYTES:,} bytes.")
        replace_private(self.reply_path(name), data)

    def hand_out(self, prompts: Mapping[str, str], asked: Collection[str]) -> list[Path]:
        """Writes the prompts that are due. Returns the replies to prompts that these replace."""
        self._keep_out_of_git()
        listed = (read_if_there(self.path / _WAITING) or b"").decode(errors="replace").split()
        there = {path.name.removesuffix(PROMPT) for path in self.path.glob(f"*{PROMPT}")}
        jobs, outdated, waiting = set(map(_job, prompts)), [], list(prompts)
        for name in (name for name in listed if name in there and name not in (*asked, *prompts)):
            if _job(name) not in jobs and name.rpartition("-part")[0] not in asked:
                waiting.append(name)  # it is another command's
            elif self.reply(name):
                outdated.append(self.reply_path(name))
            else:
                self.prompt_path(name).unlink()  # or it would waste a trip
        for name, text in prompts.items():
            replace_private(self.prompt_path(name), text.encode(errors="replace"))
        replace_private(self.path / _WAITING, "\n".join(waiting).encode())
        return outdated

    def _keep_out_of_git(self) -> None:
        path = self.path / ".gitignore"
        old = read_if_there(path)
        lines = [f"*{PROMPT}".encode(), b"*.reply.*", _WAITING.encode()]
        if old is None:
            self.path.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"\n".join([*lines, b"/.gitignore\n"]))
        elif missing := [line for line in lines if line not in old.split()]:
            with path.open("ab") as file:
                file.write(b"\n".join([b"", *missing, b""]))
