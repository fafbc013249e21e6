"""The person's own text editor."""

import os
import shlex
import subprocess
from pathlib import Path

from auto_lorebook.lore.errors import LoreError


def is_chosen() -> bool:
    return bool(_chosen())


def _chosen() -> str | None:
    return os.environ.get("VISUAL") or os.environ.get("EDITOR")


def open_in_editor(path: Path) -> None:
    """Returns when the editor has closed."""
    editor = _chosen() or ("notepad" if os.name == "nt" else "vi")
    try:
        command = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        subprocess.run([*command, str(path)], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError):
        raise LoreError(f'The editor "{editor}" failed. Set $EDITOR.') from None
