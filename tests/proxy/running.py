"""`serve` as a process of its own, and a client for it."""

import json
import signal
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

# The HTTP library loads trio if it is installed, which is slow. Only selenium brings it here.
_PROGRAM = "import runpy, sys; sys.modules['trio'] = None; runpy.run_module('auto_lorebook')"


def rows(*texts):
    """Messages from "u: text", "a: text" and "s: text"."""
    roles = {"u": "user", "a": "assistant", "s": "system"}
    return [
        {"role": roles[text[0]], "content": text[3:]} if isinstance(text, str) else text
        for text in texts
    ]


class Proxy:
    def __init__(self, *flags):
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        command = [sys.executable, "-c", _PROGRAM, "serve", "--port", "0", *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self._log)
        self.url = self.process.stdout.readline().decode().strip()
        assert self.url, self.said()
        self.port = urlsplit(self.url).port

    def said(self):
        self._log.seek(0)
        return self._log.read().decode()

    def wait_for(self, words):
        deadline = time.monotonic() + 30
        while words not in self.said():
            assert time.monotonic() < deadline, self.said()
            time.sleep(0.02)

    def close(self):
        self.process.kill()
        self.process.communicate()
        self._log.close()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)

    def start(self, body=None, path="/v1/chat/completions", method="POST", **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        data = json.dumps(body) if isinstance(body, dict | list) else body
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, data, named)
        return connection

    def ask(self, *args, **more):
        """The response, with its body read into `text`."""
        connection = self.start(*args, **more)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def chat(self, *texts, **fields):
        return self.ask({"model": "m", "messages": rows(*texts), **fields})
