"""Two tracks that Piper voiced, and a transcriber on loopback. All need the `audio` extra."""

import io
import json
import threading
import wave
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import pytest
from support import cli

collect_ignore_glob = [] if find_spec("faster_whisper") else ["test_*.py"]


class Transcriber(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, self.server.recording.read_bytes())

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = message_from_bytes(
            f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body
        )
        call = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        with wave.open(io.BytesIO(call["file"])) as sound:
            seconds = sound.getnframes() / sound.getframerate()
        self.server.calls.append(call | {"body": body, "key": self.headers["Authorization"]})
        if status := self.server.refuses(call):
            self.reply(status, b'{"error": {"message": "No"}}')
            return
        text = self.server.says
        segments = [{"text": text, "start": 0.1, "end": min(seconds, 2)}]
        timed = {"segments": segments} if call["response_format"] == b"verbose_json" else {}
        self.reply(200, json.dumps({"text": text} | timed).encode())

    def reply(self, status, data):
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def transcriber(table):
    """It has a price, as a hosted one does."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Transcriber) as server:
        server.calls, server.says, server.refuses = [], "Oda rows.", lambda call: None
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        cli("config", "set", "speech.base_url", server.url)
        cli("config", "set", "speech.price", "0.6")
        yield server
        server.shutdown()
