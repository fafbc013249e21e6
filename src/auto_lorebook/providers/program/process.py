"""Runs a program within limits of time and output, and leaves none of its processes behind."""

import atexit
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MAX_OUTPUT = 4_000_000  # bytes
_KEPT_OF_ERRORS = 8000

_running: set["subprocess.Popen[bytes]"] = set()
_starting = threading.Lock()


@dataclass(frozen=True)
class Ending:
    code: int | None  # None if it had to be stopped
    output: bytes
    errors: bytes  # only the end of them

    @property
    def is_flood(self) -> bool:
        return len(self.output) > MAX_OUTPUT


def find_program(name: str) -> str | None:
    """Unlike `shutil.which`, it never looks in the working folder."""
    endings = [""]
    if sys.platform == "win32" and not Path(name).suffix:
        endings = os.environ.get("PATHEXT", ".EXE").split(os.pathsep)
    paths = (Path(folder, name + ending) for folder in os.get_exec_path() for ending in endings)
    usable = (p for p in paths if p.is_absolute() and os.path.isfile(p) and os.access(p, os.X_OK))  # noqa: PTH113
    return next(map(str, usable), None)


def run_program(
    words: Sequence[str], given: bytes, folder: Path, environment: Mapping[str, str], seconds: float
) -> Ending:
    """Raises OSError if it cannot be started."""
    pipe, output, errors = subprocess.PIPE, bytearray(), bytearray()
    with _starting:
        # In a session of its own it cannot ask at our terminal, and can be ended with its children.
        process = subprocess.Popen(
            words,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=folder,
            env=environment,
            start_new_session=True,
        )
        _running.add(process)
    try:
        jobs = (_feed, process.stdin, given), (_keep_start, process.stdout, output)
        threads = [
            threading.Thread(target=job, args=args, daemon=True)
            for job, *args in (*jobs, (_keep_end, process.stderr, errors))
        ]
        for thread in threads:
            thread.start()
        deadline = time.monotonic() + seconds
        while process.poll() is None and time.monotonic() < deadline and len(output) <= MAX_OUTPUT:
            time.sleep(0.01)
        code = process.poll()
    finally:
        _end(process)
    for thread in threads:
        thread.join(1)  # a daemon that left the group may hold a pipe open for ever
    return Ending(code, bytes(output), bytes(errors))


def _feed(stream: IO[bytes], given: bytes) -> None:
    with suppress(OSError), stream:  # a program need not read its input
        stream.write(given)


def _keep_start(stream: IO[bytes], kept: bytearray) -> None:
    with stream:
        while len(kept) <= MAX_OUTPUT and (piece := os.read(stream.fileno(), 65536)):
            kept += piece


def _keep_end(stream: IO[bytes], kept: bytearray) -> None:
    with stream:
        while piece := os.read(stream.fileno(), 65536):
            kept[:] = (kept + piece)[-_KEPT_OF_ERRORS:]


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None and (taskkill := find_program("taskkill")):
            subprocess.run([taskkill, "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.kill()
    process.wait()
    _running.discard(process)


@atexit.register
def _end_all() -> None:
    """After Ctrl-C, the threads that wait on programs get no chance to end them."""
    _starting.acquire()  # for good, so that none starts after this
    for process in list(_running):
        _end(process)


def end_programs_on_hangup() -> None:
    """Makes `kill` and a closed terminal orderly exits, which Python's are not by default."""
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
