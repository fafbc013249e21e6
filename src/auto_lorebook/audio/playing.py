"""Plays a moment of a recording, with whatever player is installed."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import mkdtemp

from auto_lorebook.lore.errors import LoreError

_PLAYERS = {
    "afplay": [],
    "ffplay": ["-nodisp", "-autoexit", "-loglevel", "quiet"],
    "mpv": ["--no-video", "--no-terminal"],
    "pw-play": [],
    "paplay": [],
    "aplay": ["-q"],
    "play": ["-q"],
    "cvlc": ["--play-and-exit"],
}
_TIME_TO_FAIL = 0.4  # seconds, for a player that has no sound device
_ON_WINDOWS = "import sys, winsound; winsound.PlaySound(sys.argv[1], winsound.SND_FILENAME)"


def _commands() -> list[list[str]]:
    if sys.platform == "win32":
        return [[sys.executable, "-c", _ON_WINDOWS]]
    return [[path, *flags] for name, flags in _PLAYERS.items() if (path := shutil.which(name))]


class Player:
    """One sound at a time, while the caller carries on."""

    def __init__(self) -> None:
        self._playing: tuple[subprocess.Popen[bytes], threading.Thread] | None = None

    def play(self, wav: bytes) -> None:
        if not (commands := _commands()):
            raise LoreError("No player was found. Install mpv, or ffplay, which comes with FFmpeg.")
        self.stop()
        if not any(self._starts(command, wav) for command in commands):
            tried = ", ".join(Path(command[0]).name for command in commands)
            raise LoreError(f"No player could play it ({tried}). Check this machine's sound.")

    def _starts(self, command: list[str], wav: bytes) -> bool:
        (file := Path(mkdtemp(), "moment.wav")).write_bytes(wav)
        quiet = subprocess.DEVNULL
        process = subprocess.Popen([*command, str(file)], stdin=quiet, stdout=quiet, stderr=quiet)

        def tidy() -> None:
            process.wait()
            shutil.rmtree(file.parent, ignore_errors=True)

        self._playing = process, threading.Thread(target=tidy, daemon=True)
        self._playing[1].start()
        self._playing[1].join(_TIME_TO_FAIL)
        return not process.returncode

    def stop(self) -> None:
        if self._playing:
            self._playing[0].kill()
            self._playing[1].join()
            self._playing = None
