"""Makes the wiki, config and lorepack beside this file, as the first release stores them.

Only that release (commit 3195a45) may run it. Copy this folder into a checkout of that commit, and
run there:

    PYTHONPATH=src:tests python tests/data/release-1/make.py

The story is invented, and the model is a stand-in on loopback that gives the replies written here.
"""

import json
import os
import re
import shlex
import shutil
import tempfile
from pathlib import Path

from model_server import ModelServer, Raw, claim, naive, reading, streamed
from support import Table, Terminal, cli

HERE = Path(__file__).resolve().parent
MAREN, ODA = "Maren Vale", "Oda Brück"
CATEGORIES = {
    "Gullwick": "locations",
    "Skerrow": "locations",
    "Tidewardens": "factions",
    "Drowned Bell": "items",
    "Seal Moot": "events",
}
ALIASES = {MAREN: ["the Lamp Widow"]}

# Each game is its claims: subject, text and other fields. The game master says the quote, or text.
GAMES = {
    "game-1": [
        (MAREN, "Maren Vale, the Lamp Widow, keeps the lighthouse.", {"section": "role"}),
        (
            MAREN,
            "Maren Vale founded the Tidewardens after the great flood.",
            {"about": ["Tidewardens"], "relation": {"to": "Tidewardens", "type": "founder"}},
        ),
        (MAREN, "Maren Vale was born in the capital.", {}),
        (MAREN, "Maren Vale sneezes twice.", {}),
        ("Gullwick", "Gullwick is built on eleven stone piers.", {}),
        ("Tidewardens", "The Tidewardens collect one silver from every boat.", {}),
        ("Drowned Bell", "The Drowned Bell rings before a wreck.", {"status": "hearsay"}),
        ("Pizza Guy", "The Pizza Guy is at the door.", {}),
    ],
    "game-2": [
        (MAREN, "Maren Vale was born on a herring boat.", {}),
        ("Gullwick", "Gullwick is built on eleven stone piers.", {}),
        (ODA, "Oda Brück rows the night ferry.", {}),
        (ODA, "Oda Brück poisoned the zabbit heir.", {"secret": True}),
    ],
    "in-review": [
        (ODA, "Oda Brück hums while she rows.", {}),
        (
            ODA,
            "Oda Brück was born in Skerrow.",
            {"about": ["Skerrow"], "relation": {"to": "Skerrow", "type": "native"}},
        ),
        ("Gullwick", "Gullwick stands on nine piers.", {}),
        (MAREN, "Maren Vale, the Lamp Widow, keeps the lighthouse.", {}),
        ("Drowned Bell", "The Drowned Bell was cast from wumpet bronze.", {"secret": True}),
        ("Skerrow", "Skerrow is an island of seals.", {}),
        ("Skerrow", "Skerrow has a glass tower.", {"quote": "Look over there."}),
        (
            "Seal Moot",
            "The Seal Moot met in 1470.",
            {"date": {"year": 1470}, "about": ["Skerrow"]},
        ),
    ],
    "planned": [("Gullwick", "Gullwick holds a market under the third pier.", {})],
    "read": [("Tidewardens", "The Tidewardens wear coats of grey oilskin.", {})],
    "drafted": [
        (
            MAREN,
            "Maren Vale has a telescope of brass.",
            {"quote": "Maren Vale owns a brass telescope."},
        ),
        ("Pizza Guy", "The Pizza Guy wants a tip.", {}),
    ],
}
CONTRADICTIONS = {"herring boat": "the capital", "nine piers": "eleven stone piers"}

CONTEXT = """\
schema_version: 1
# Kept by hand.
setting:
  name: Saltmarch
  description: A drowned coast.
  tags: [coast]
recurring_speakers:
  - {name: GM, role: GM}
  - {name: ANNA, role: player, character: Wren}
calendar:
  era: AF
  months:
    - Thaw: 40
    - {name: High Sun, days: 5, leap_every: 4}
    - Frost: 30
"""
BY_HAND = """\
# Ask Anna about the scar.
entity:    Wren
mood: grim   # not a key of ours
aliases:
    - Little Wren
    - {name: Plonkett, secret: true}
facts:
    -   "Wren has a scar on her chin."
    -   text: Wren may be able to breathe water.
        status: speculation
        weather: fog
""".replace("\n", "\r\n")
ENTRIES = [
    {"comment": "Salt Binding", "key": ["salt", "/bind(s|ing)/i"], "content": "Salt seals oaths."},
    {"comment": "Fog Tax", "key": ["fog"], "keysecondary": ["tax"], "content": "Fog is taxed."},
    {"comment": "Tide Law", "key": [], "constant": True, "content": "The tide owns the beach."},
    {"comment": "Old Toll", "key": ["toll"], "disable": True, "content": "It was a penny."},
]
VAULT = {
    "People/Brother Ansel.md": (
        "---\naliases: [Ansel]\ntags: [monk]\ntype: character\nhome: '[[Eel Abbey]]'\n---\n"
        "Brother Ansel copies tide tables at [[Eel Abbey]].\n\n"
        "## Secrets\n\n- He forges the jubjub ledgers.\n"
    ),
    "Places/Eel Abbey.md": "---\ntype: location\n---\nEel Abbey floods twice a day.\n",
}


def run(line, **more):
    return cli(*shlex.split(line), **more)


def answer(call):
    if "input" in call.body:
        return Raw({"data": [{"embedding": [1, len(text) % 7]} for text in call.body["input"]]})
    if call.body.get("stream"):
        return streamed("The lamp ", "is lit.")
    if call.kind == "subjects":
        return {"findings": list(findings(call.section("subjects")))}
    if call.kind == "turns":
        return {"notes": [{"kind": "preference", "text": "The user likes riddles.", "turns": [1]}]}
    return naive(call)


def findings(lines):
    def numbers(letter, words):
        return [
            int(line[1 : line.index(":")]) for line in lines if line[0] == letter and words in line
        ]

    for new, old in CONTRADICTIONS.items():
        for number in numbers("C", new):
            yield {"claim": number, "verdict": "contradicts", "fact": numbers("F", old)[0]}


def captions(lines):
    """With Windows' line ends, which the stored copy must keep."""
    cues = (
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{line}\n\n" for n, line in enumerate(lines, 1)
    )
    return "".join(cues).replace("\n", "\r\n")


def read(server, source_id, flags="--yes", code=0):
    day = list(GAMES).index(source_id) + 1
    lines = [f"GM: {more.get('quote', text)}" for _, text, more in GAMES[source_id]]
    lines.append("ANNA: We row on.")
    path = Path(f"{source_id}.srt" if source_id == "game-1" else f"{source_id}.txt")
    path.write_bytes(
        (captions(lines) if path.suffix == ".srt" else "\n".join(lines) + "\n").encode()
    )
    run(f"ingest {path} --source-id {source_id} --title 'Night {day}' --date 2026-03-0{day}")
    claims = [
        claim(n, who, text, **more) for n, (who, text, more) in enumerate(GAMES[source_id], 1)
    ]
    names = [
        {
            "name": who,
            "category": CATEGORIES.get(who, "characters"),
            "aliases": ALIASES.get(who, []),
        }
        for who in dict.fromkeys(who for who, _, _ in GAMES[source_id])
    ]
    server.queue.append(reading(*claims, names=names))
    run(f"read {source_id} {flags}", code=code)


def propose(table, server, source_id):
    """Returns a function that finds a proposal's id by its words."""
    read(server, source_id)
    run(f"plan {source_id} --yes")
    run(f"extract {source_id}")
    proposals = table.proposals(source_id)
    return lambda words: next(p["id"] for p in proposals if words in p["text"])


def play(table, server):
    """Two games that are reviewed to the end."""
    said = propose(table, server, "game-1")
    run(f"proposals reject {said('sneezes')}")
    screen = Terminal("review", "game-1").sees("1 of 7")
    for number in range(2, 8):
        screen.press("l", f"{number} of 7")
    screen.sees("Pizza Guy").press("I", "6").press("q").ends()
    run("review game-1 --yes")
    run("sources set game-1 --shared --url https://example.org/night-1 --nature actual-play")
    run("sources set game-1 --speaker ANNA=Anna:Wren --perspective 'Anna playing Wren'")
    said = propose(table, server, "game-2")
    run(f"proposals approve {said('herring')} --resolve supersedes")
    run(f"proposals approve {said('piers')} {said('ferry')} {said('zabbit')}")


def curate(table):
    table.write("characters/wren.yaml", BY_HAND)
    for line in """\
        facts add Gullwick 'A xelmite seal lies under it.' --known-to Wren --source game-2
        facts add Gullwick '{{char:1}} mends the nets here.' --about Wren
        bindings link 1 Wren
        entities new Qorvax --alias 'the Deep One'
        facts add Qorvax 'He sleeps under the ferry.'
        entities set Qorvax secret=true state=missing --yes
        entities set Gullwick 'summary=A town on stilts.' tags=coast,town priority=85 --yes
        entities set 'Drowned Bell' visibility=legendary keywords=bell,toll secondary=wreck --yes
        entities new Norda
        entities new Nordah
        entities duplicates --dismiss Norda Nordah
        entities new Gulwick --category locations
        correct 'Marrow Vail' 'Maren Vale' --yes
        timeline add 'The flood' --date 1460-1-2 --text 'The sea took the low town.'
        graph add Wren Tidewardens --type member --source game-1
        graph edit Wren Tidewardens --status broken --reason 'Cast out' --event 'The flood'
        graph add 'Oda Brück' Wren --type fibbery --visibility secret
    """.strip().splitlines():
        run(line)
    toll = table.facts("Tidewardens")[0]["id"]
    run(f"facts edit {toll} 'The Tidewardens take a silver a boat.' --status trustworthy")


def bring_in():
    rows = {
        str(uid): {"uid": uid, "order": 100 + uid, "probability": 70, "extensions": {"hue": "teal"}}
        | entry
        for uid, entry in enumerate(ENTRIES)
    }
    Path("customs.json").write_text(json.dumps({"entries": rows}, indent=1) + "\n", "utf-8")
    run("import customs.json --yes")
    for name, text in VAULT.items():
        Path("notes", name).parent.mkdir(parents=True, exist_ok=True)
        Path("notes", name).write_text(text, "utf-8")
    run("import notes --yes")


def tell(server):
    """A compiled event, an account and a scene's summary that wait, and relations of each fate."""
    run(
        "scenes add game-1 --at 0:00:01-0:00:03 --event 'The crossing' --date 1492-3-4 --name "
        "Landing --summary 'They met the keeper.' --present Wren --mentioned 'Maren Vale'"
    )
    run(
        "scenes add game-2 --lines 4-4 --event 'The crossing' --name Poison --secret "
        "--summary 'They found a snorkfest vial.'"
    )
    run("timeline compile 'The crossing' --engine offline --yes")
    run(
        "scenes add game-2 --lines 1-2 --event 'The return' --date 1492-3-5 --name Gossip "
        "--summary 'They heard gossip.'"
    )
    run("scenes add game-2 --lines 3-3 --event 'The return' --name Ferry --later")
    for tie in ("serves Maren Vale", "owes Norda", "lives in Gullwick"):
        run(f"facts add Wren 'Wren {tie}.'")
    screen = Terminal("graph", "extend", "--engine", "offline").sees("1 of 3")
    screen.sees("[a]pprove").press("a", "2 of 3").press("r", "3 of 3").press("q").ends()
    server.queue.append({"summary": "On the way home there was gossip, as the draft tells."})
    run("timeline compile 'The return'", code=1)
    server.queue.append({"summary": "Oda Brück rowed, as the draft tells.", "present": [ODA]})
    run("scenes summarise Ferry", code=1)


def talk():
    lines = "/scene place=the pier\n/pin The bell is cracked.\nI like riddles.\nWho is there?\n"
    run("chat 'Maren Vale'", stdin=lines)
    run("chat --as players --until game-1", stdin="Where is the lighthouse?\n")
    log = "".join(f"ANNA: Wren paid Oda {n} silver on day {n}.\nGM: Yes.\n" for n in range(2, 21))
    run("memory import - --format script --engine offline", stdin=log)


def leave_unfinished(table, server):
    """A source at each stage."""
    said = propose(table, server, "in-review")
    run(f"proposals approve {said('born in')}")  # its link waits for Skerrow
    screen = Terminal("review", "in-review").sees("hums").press("e", "The fact")
    screen.press("\x15Oda Brück hums hymns.\r", "edited").press("q").ends()
    read(server, "planned")
    run("plan planned --yes")
    read(server, "read")
    read(server, "drafted", flags="", code=1)
    Path("stored.txt").write_text("GM: Gullwick has a tavern.\nANNA: Good.\n", "utf-8")
    run("ingest stored.txt --source-id stored --title 'Night 7' --date 2026-03-07")


def keep(table, home):
    """Copies what was made to here, in a form that git keeps and that names no machine."""
    state = table.root / ".wiki-state"
    for earlier in sorted(state.glob("history/*.zip"))[:-1]:
        earlier.unlink()
    shutil.rmtree(state / "cache/replies")
    # Under their real names, these would keep the wiki's state out of our own git.
    for path in list(table.root.rglob(".gitignore")):
        path.rename(path.with_name("gitignore"))
    shutil.rmtree(HERE / "wiki", ignore_errors=True)
    shutil.copytree(table.root, HERE / "wiki")
    shutil.copy("saltmarch.lorepack", HERE)
    config = (home / "config.yaml").read_text("utf-8")
    (HERE / "config.yaml").write_text(re.sub(r"path: .*", "path: ../saltmarch", config), "utf-8")


def make(folder):
    os.environ["AUTO_LOREBOOK_HOME"] = str(folder / "home")
    server, table = ModelServer(), Table(folder / "saltmarch")
    server.answer = answer
    run("wiki use ./saltmarch")
    run(f"config set models.base_url {server.url}")
    run("config set models.primary tidal-7b")
    run("config set models.primary_context_window 32000")
    table.write(".wiki-context.yaml", CONTEXT)
    play(table, server)
    curate(table)
    bring_in()
    leave_unfinished(table, server)
    tell(server)
    run("render --prose --yes")
    talk()
    run("facts add Norda 'Norda smokes eels.'")  # the change that `undo` takes back
    run("config set search.embeddings tidal-embedder")
    run("search lighthouse")  # which leaves vectors for the pack
    run("config unset search.embeddings")
    run("config unset models.base_url")
    run("check")
    run("export lorepack --memory --output saltmarch.lorepack")
    server.close()
    keep(table, folder / "home")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        make(Path(scratch))
