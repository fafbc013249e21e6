"""Links, against a loopback server of our own, a stubbed resolver and a stubbed yt-dlp."""

import gzip
import json
import socket
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yt_dlp
from support import cli

from auto_lorebook.pipeline.inputs import addresses, web

PAGE = "<html><title>Varn</title><p>Варн fell.</p></html>"
PUBLIC = "93.184.216.34"
VIDEO = "abc-DEF_123"


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.headers["Host"], self.path))
        kind, _, rest = self.path[1:].partition("/")
        status, headers, body = {
            "page": (200, {"Content-Type": "text/html; charset=koi8-r"}, PAGE.encode("koi8-r")),
            "packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(PAGE.encode())),
            "to": (302, {"Location": rest}, b""),
            "loop": (302, {"Location": "/loop"}, b""),
            "huge": (200, {"Content-Length": 10**9}, b""),
            "short": (200, {"Content-Length": 99}, b"Varn"),
            "slow": (200, {}, b""),
        }.get(kind, (404, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        with suppress(OSError):
            for _ in range(100 if kind == "slow" else 0):
                self.wfile.write(b"a")
                time.sleep(0.05)

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as served:
        served.asked, served.url = [], f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


@pytest.fixture
def names(monkeypatch):
    """What each name resolves to. Any connection fails the test."""
    known = {}

    def resolve(host, port, **options):
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (each, port)) for each in known[host]]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", lambda _, place: pytest.fail(f"reached {place}"))
    return known


def shown(*args):
    [row] = cli("ingest", *args, "--json").json
    return cli("sources", "show", row["source_id"], "--json").json


@pytest.mark.parametrize("path", ["page", "packed", "to//page"])
def test_a_page_is_fetched_and_keeps_its_link(table, server, path):
    source = shown(f"{server.url}/{path}", "--allow-private")
    assert (source["title"], source["url"]) == ("Varn", f"{server.url}/{path}")
    assert [turn["text"] for turn in source["turns"]] == ["Варн fell."]


def test_loopback_is_refused_before_any_request(table, server):
    assert "--allow-private" in cli("ingest", f"{server.url}/page", code=1).err
    assert server.asked == []


@pytest.mark.parametrize(
    "address",
    "10.0.0.7 192.168.1.9 127.0.0.2 169.254.7.7 100.64.0.7 0.0.0.0 224.0.0.7 ::1 fe80::7%eth0 "
    "fd00::7 ::ffff:10.0.0.7 64:ff9b::a00:7 2002:a00:7::".split(),
)
def test_a_name_with_any_private_address_is_refused(table, names, address):
    names["lore.test"] = [PUBLIC, address]
    assert "private" in cli("ingest", "https://lore.test/", code=1).err


def test_each_redirect_is_checked_and_the_checked_address_is_used(
    table, server, names, monkeypatch
):
    names |= {"lore.test": [PUBLIC], "inner.test": ["10.0.0.7"]}
    reached = []

    def open_our_server(channel, place, timeout):
        reached.append(place)
        assert channel.connect_ex(server.server_address) == 0
        return channel

    monkeypatch.setattr(addresses, "_open", open_our_server)
    assert "10.0.0.7" in cli("ingest", "http://lore.test/to/http://inner.test/page", code=1).err
    assert reached == [(PUBLIC, 80)]
    assert server.asked == [("lore.test", "/to/http://inner.test/page")]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing", "404"),
        ("loop", "redirects more than"),
        ("to/ftp://lore.test/a", "only http"),
        ("huge", "50 MB"),
        ("short", "cut short"),
        ("slow", "timed out"),
    ],
)
def test_a_failed_fetch_names_its_cause_and_writes_nothing(table, server, monkeypatch, path, cause):
    monkeypatch.setattr(web, "TOTAL_SECONDS", 0.3 if path == "slow" else 60)
    before = table.files()
    assert cause in cli("ingest", f"{server.url}/{path}", "--allow-private", code=1).err
    assert table.files() == before


@pytest.fixture
def video(monkeypatch, names):
    """The real YoutubeDL chooses and writes the captions, from a listing that we give it."""
    state = {"manual": [], "auto": [], "ext": "json3"}

    def tracks(kind):
        def track(key):
            events = [{"tStartMs": 1000, "segs": [{"utf8": f"{kind} {key}"}]}]
            return {"ext": state["ext"], "data": json.dumps({"events": events})}

        return {key: [track(key)] for key in state[kind]}

    def extract_info(self, url, download):
        assert url == f"https://www.youtube.com/watch?v={VIDEO}"
        if "warning" in state:
            self.report_warning(state["warning"])
        if "error" in state:
            raise yt_dlp.utils.DownloadError(state["error"])
        listing = {"id": VIDEO, "title": "Session 1", "formats": [], "extractor": "youtube"}
        listing |= {"subtitles": tracks("manual"), "automatic_captions": tracks("auto")}
        return self.process_ie_result(listing | {"extractor_key": "Youtube"}, download)

    monkeypatch.setattr(yt_dlp.YoutubeDL, "extract_info", extract_info)
    return state


@pytest.mark.parametrize(
    ("manual", "auto", "flags", "chosen"),
    [
        (["live_chat", "de", "en-GB"], ["en", "en-orig"], [], "manual en-GB"),
        (["live_chat", "de"], ["en-de", "en", "en-orig"], [], "auto en-orig"),
        ([], ["en", "de-orig", "de"], [], "auto de-orig"),
        ([], ["en", "de-orig", "de"], ["--language", "en"], "auto en"),
        (["de"], ["en-de"], [], "manual de"),
    ],
)
def test_the_best_captions_are_chosen(table, video, manual, auto, flags, chosen):
    video |= {"manual": manual, "auto": auto}
    source = shown(f"https://youtu.be/{VIDEO}?t=9", *flags)
    assert (source["title"], source["turns"][0]["text"]) == ("Session 1", chosen)
    info = table.yaml(f"sources/yt-{VIDEO}/info.yaml")
    assert info["caption_type"] == chosen.split()[0]
    assert info["source_url"] == f"https://www.youtube.com/watch?v={VIDEO}"
    assert not list(Path().glob("captions*"))


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"warning": "Some subtitles are missing, as a PO token was not provided"}, "PO token"),
        ({"warning": "Private video. Sign in if you have access"}, "Private video"),
        ({"error": "ERROR: HTTP Error 429: Too Many Requests"}, "limiting requests"),
        ({"manual": ["en"], "ext": "ttml"}, "came as ttml"),
    ],
)
def test_missing_captions_are_explained(table, video, state, cause):
    video |= state
    assert cause in cli("ingest", f"youtube.com/watch?list=PL1&v={VIDEO}", code=1).err


def test_a_playlist_and_a_missing_extra_are_explained(table, names, monkeypatch):
    monkeypatch.setitem(sys.modules, "yt_dlp", None)
    assert "single video" in cli("ingest", "https://youtube.com/playlist?list=PL1", code=1).err
    assert 'pip install "auto-lorebook[youtube]"' in cli("ingest", f"youtu.be/{VIDEO}", code=1).err
