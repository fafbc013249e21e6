"""An OpenAI-compatible server on loopback, with queued faults and a naive stand-in for a model."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NAME = re.compile(
    r"(?<![.!?\"] )(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]+)?|^[A-Z][a-z]+ [A-Z][a-z]+"
)


@dataclass
class Call:
    body: dict
    headers: dict
    started: float = field(default_factory=time.monotonic)
    ended: float = 0

    @property
    def prompt(self):
        return "".join(str(message["content"]) for message in self.body["messages"])

    @property
    def user(self):
        return self.body["messages"][1]["content"]

    @property
    def kind(self):
        """The last tag in the question: transcript, names, claims, facts and so on."""
        return (re.findall(r"</(\w+)>", self.user) or [""])[-1]

    def section(self, tag):
        found = re.search(rf"<{tag}>\n(.*?)\n</{tag}>", self.user, re.DOTALL)
        return found[1].split("\n") if found else []


def asked_in(text):
    """The call that a prompt in one text stands for."""
    user = "".join(found[0] for found in re.finditer(r"(?ms)^<(\w+)>\n.*?^</\1>\n", text))
    return Call({"messages": [{"content": ""}, {"content": user}]}, {})


@dataclass
class Raw:
    """A reply exactly as given."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class Events(Raw):
    """A streamed reply: pieces of text, whole chunks, and events to wait for between them."""


def streamed(*pieces, finish="stop"):
    usage = {"choices": [], "usage": {"prompt_tokens": 101, "completion_tokens": 7}}
    ending = [{"choices": [{"delta": {}, "finish_reason": finish}]}, usage] if finish else []
    return Events([{"choices": [{"delta": {"content": None}}]}, *pieces, *ending])


def completion(content, finish="stop", usage=None, **message):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}
    return Raw({"choices": [choice], "usage": usage})


def error(status, message="It broke", code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Raw({"error": {"code": code or status, "message": message}}, status, headers)


def claim(turn, subject, text, quote=None, **more):
    fields = {"first_turn": turn, "last_turn": turn, "quote": quote or text, "subject": subject}
    return fields | {"text": text, "status": "authoritative"} | more


def reading(*claims, names=None, segments=(), doubts=()):
    subjects = dict.fromkeys(claim["subject"] for claim in claims)
    names = names or [{"name": name, "category": "characters"} for name in subjects]
    return {
        "segments": list(segments),
        "claims": list(claims),
        "names": names,
        "doubts": list(doubts),
    }


def naive(call, every=0):
    """Takes a sentence with a name in it for a claim, at most one in `every` characters."""
    if call.kind == "transcript":
        claims, since = [], every
        for line in call.section("transcript"):
            turn, said = re.match(r"\[(\d+)\] (?:\(\w+\) )*(?:[A-Z &]+: )?(.*)", line).groups()
            for sentence in re.split(r"(?<=[.!?]) ", said):
                since += len(sentence) + 1
                if (name := NAME.search(sentence)) and since >= every:
                    claims.append(claim(int(turn), name[0], sentence))
                    since -= every
        return reading(*claims)
    if call.kind == "facts":
        facts = re.findall(r"^(\d+)\. (?:\(\w+\) )*(.*)", call.user, re.MULTILINE)
        return {"sentences": [{"text": text, "facts": [int(n)]} for n, text in facts]}
    return {"findings": []}


class ModelServer:
    def __init__(self):
        self.calls = []
        self.queue = []  # replies for the next calls, before `answer` is asked
        self.answer = naive
        self.models = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._http.handle_error = lambda *_: None  # a client may hang up on purpose
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def of(self, kind):
        return [call for call in self.calls if call.kind == kind]

    def _reply(self, call):
        self.calls.append(call)
        reply = self.queue.pop(0) if self.queue else self.answer
        reply = reply(call) if callable(reply) else reply
        if not isinstance(reply, Raw):
            size = len(json.dumps(reply)) // 4
            usage = {"prompt_tokens": len(call.prompt) // 4 | 1, "completion_tokens": size}
            reply = completion(reply, usage=usage)
        call.ended = time.monotonic()
        return reply

    def _handler(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send(Raw({"data": server.models}))

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.send(
                    server._reply(Call(body, {k.lower(): v for k, v in self.headers.items()}))
                )

            def send(self, reply):
                if reply.status == 0:  # hangs up without a word
                    return
                if isinstance(reply, Events):
                    self.send_events(reply.body)
                    return
                data = (
                    reply.body if isinstance(reply.body, str) else json.dumps(reply.body)
                ).encode()
                self.send_response(reply.status)
                for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            def send_events(self, events):
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in events:
                    if isinstance(event, threading.Event):
                        event.wait(60)
                        continue
                    if isinstance(event, str):
                        event = {"choices": [{"delta": {"content": event}}]}
                    data = event if isinstance(event, bytes) else json.dumps(event).encode()
                    self.wfile.write(b": keep-alive\n\ndata: " + data + b"\n\n")

            def log_message(self, *_):
                pass

        return Handler
