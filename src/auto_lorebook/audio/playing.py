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
_ON_WINDOWS = "import sys, winsound; winsound.PlaySound(sys.argv[1], winsound.SND_FILENAME)"


def _command() -> list[str]:
    if sys.platform == "win32":
        return [sys.executable, "-c", _ON_WINDOWS]
    for name, flags in _PLAYERS.items():
        if path := shutil.which(name):
            return [path, *flags]
    raise LoreError("No player was found. Install mpv, or ffplay, which comes with FFmpeg.")


class Player:
    """One sound at a time, while the caller carries on."""

    def __init__(self) -> None:
        self._playing: tuple[subprocess.Popen[bytes], threading.Thread] | None = None

    def play(self, wav: bytes) -> None:
        command = _command()
        self.stop()
        (file := Path(mkdtemp(), "moment.wav")).write_bytes(wav)
        quiet = subprocess.DEVNULL
        process = subprocess.Popen([*command, str(file)], stdin=quiet, stdout=quiet, stderr=quiet)

        def tidy() -> None:
            process.wait()
            shutil.rmtree(file.parent, ignore_errors=True)

        self._playing = process, threading.Thread(target=tidy, daemon=True)
        self._playing[1].start()

    def stop(self) -> None:
        if self._playing:
            self._playing[0].kill()
            self._playing[1].join()
            self._playing = None
