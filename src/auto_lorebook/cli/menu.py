"""The commands, and how `--help` lists them: the few that matter, then the rest by name."""

from typing import Any

FIRST = {
    "Every week": {
        "run": "Turn a recording or transcript into facts that you approve.",
        "brief": "Show how things stand, as a sheet for the next game.",
        "publish": "Put the players' site on GitHub Pages.",
    },
    "At the table": {
        "search": "Look anything up, in your own words.",
        "entities": "Show and change people, places and things.",
        "undo": "Take back a recent change.",
    },
    "To begin": {
        "demo": "Try it all on a sample game.",
        "wiki": "Start a wiki, or switch between yours.",
        "import": "Bring in your notes, a lorebook or a character card.",
        "config": "Choose a model, and set other options.",
    },
}
REST = {
    "Stages of run": {
        "status": "Show where each game stands, and what to run next.",
        "ingest": "Store a file as a source.",
        "read": "Cut a source into segments and find its claims.",
        "plan": "Decide whose page each claim belongs on.",
        "extract": "Find each claim's quote, and write proposals.",
        "review": "Decide on the proposals by keyboard.",
        "proposals": "List, edit, approve, reject or restore proposals.",
        "sources": "List, show, describe or remove sources.",
        "reject-ingest": "Take out everything that one source added.",
        "seed-ingest": "Add a sample source, to try one stage.",
    },
    "The story": {
        "threads": "List, add and close quests, promises, debts and mysteries.",
        "party": "Name the party, and say who is in it.",
        "scenes": "Capture and summarise scenes, and read out a recap.",
        "timeline": "List and date events, and compile their scenes.",
        "graph": "Show, edit and grow the graph of relations.",
    },
    "Editing": {
        "facts": "Add, edit, move or retract a fact.",
        "correct": "Fix a misheard name, once and for all.",
        "check": "Find faults in the files, for a hook or CI.",
        "render": "Write every Markdown page afresh.",
        "git": "Make git merge the wiki by fact.",
    },
    "With a model": {
        "ask": "Answer a question from the wiki, with citations.",
        "chat": "Talk with the narrator or a character.",
        "serve": "Give SillyTavern or any chat program live lore, as a proxy.",
        "context": "Pick the lore to put before a model, within a budget.",
        "memory": "List, search, feed or forget what chats remember.",
        "mcp": "Serve one view of the wiki to an MCP client.",
    },
    "Exporting": {
        "export": "Write a site, a lorebook, a document or a lorepack.",
        "bindings": "Say which character each {{char:N}} stands for.",
    },
}
NAMES = [name for group in (FIRST | REST).values() for name in group]


def write_menu(formatter: Any, *, in_full: bool) -> None:
    described = FIRST | REST if in_full else FIRST
    width = max(len(name) for group in described.values() for name in group)
    for title, commands in described.items():
        with formatter.section(title):
            formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])
    if not in_full:
        with formatter.section("More commands, which --help-all describes"):
            formatter.write_dl([(title, ", ".join(names)) for title, names in REST.items()])
