"""Small invented books in each format, and ways to put them through a wiki."""

import base64
import io
import json
import struct
import zipfile
import zlib
from pathlib import Path

from support import cli


def saved(book, name="book.json"):
    Path(name).write_bytes(book if isinstance(book, bytes) else json.dumps(book).encode())
    return name


def imported(book, *flags, name="book.json", code=0):
    return cli("import", saved(book, name), "--json", *flags, code=code)


def exported(form, *flags):
    return cli("export", form, *flags).json


def shown(name):
    return cli("entities", "show", name, "--json").json


def world_info(*rows):
    return {"entries": {str(uid): {"uid": uid} | row for uid, row in enumerate(rows)}}


def row(title, content, *keys, **more):
    return {"comment": title, "content": content, "key": list(keys or [title])} | more


def card(book, version=2):
    data = {"name": "Oda", "first_mes": "Hail.", "character_book": book}
    return {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": data}


def png(**texts):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    said = (k.encode() + b"\0" + base64.b64encode(json.dumps(v).encode()) for k, v in texts.items())
    body = b"".join(chunk(b"tEXt", text) for text in said) + chunk(b"IDAT", zlib.compress(b"\0\0"))
    return b"\x89PNG\r\n\x1a\n" + header + body + chunk(b"IEND", b"")


def charx(value, before=b""):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("card.json", json.dumps(value))
        archive.writestr("assets/face.png", b"a face")
    return before + packed.getvalue()


def serene_row(title, content, **meta):
    fields = {"keys": [title.lower()] * bool(title), "content": content, "enabled": True}
    return fields | {"name": title, "priority": 1, "extensions": {"serenepub": meta}}


def serene():
    scene = {
        "localId": 9,
        "name": "Aboard",
        "summary": "They paid.",
        "participantCharacters": ["Oda"],
    }
    history = {"localId": 7, "year": 12, "month": 3, "day": None, "isCompleted": True}
    node = {"aliases": [], "summary": None, "nodeState": "active", "nodeVisibility": "normal"}
    tie = {
        "relationshipType": "rival",
        "status": "broken",
        "visibility": "public",
        "reason": "debt",
    }
    meta = {
        "version": 1,
        "uuid": "0b1c",
        "characters": [{"localId": 1, "card": card(None)}],
        "personas": [],
        "bindings": [
            {"localId": 2, "bindingText": "{{char:1}}", "kind": "character", "characterLocalId": 1},
            {"localId": 3, "bindingText": "{{char:2}}", "kind": "character"},
        ],
        "narrativeGraph": {
            "version": 1,
            "nodes": [
                node | {"localId": 4, "name": "Oda", "bindingLocalId": 2, "summary": "A ferrier."},
                node
                | {"localId": 5, "name": "Reeve", "aliases": ["Old Tom"], "nodeState": "missing"},
            ],
            "relationships": [
                tie
                | {"fromLocalId": 4, "toLocalId": 5, "historyEntryLocalId": 7, "sceneLocalId": 9}
                | {"description": "They fell out."}
            ],
        },
    }
    entries = [
        serene_row(
            "Ferry", "{{char:1}} rows it for {{char:2}}.", entryType="world", category="Places"
        ),
        serene_row("Debt", "She owes nine crowns.", entryType="character", bindingLocalId=2),
        serene_row(
            "", "The crossing.", entryType="history", graphed=True, scenes=[scene], **history
        ),
    ]
    return {"name": "Fens", "entries": entries, "extensions": {"serenepub": meta}}
