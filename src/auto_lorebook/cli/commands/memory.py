"""`memory`: what each agent remembers of its conversations."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Annotated

import typer

from auto_lorebook.app.memory import choose_agent, import_logs, open_memory, send_conversation
from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.user import confirm
from auto_lorebook.chat.memory import Memory, all_memories
from auto_lorebook.chat.notes import LAYERS, Kind, Note
from auto_lorebook.chat.recollect import matching
from auto_lorebook.cli import source_options
from auto_lorebook.cli.completion import words
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    AgentName,
    As,
    ByHand,
    EngineName,
    Estimate,
    Json,
    Limit,
    MaxCost,
    Until,
    Yes,
    argument,
    flag,
    new_app,
    option,
)
from auto_lorebook.cli.terminal.output import say, show, show_indented, show_json, show_table, warn
from auto_lorebook.cli.workspace import opened, suggestion, viewed
from auto_lorebook.lore.record import one_of
from auto_lorebook.lore.wording import counted

app = new_app("List, search, feed or forget what chats remember.")

_LAYER_NAMES = list(dict.fromkeys(LAYERS.values()))
_PREVIEW = 10

Layer = Annotated[
    str | None,
    option(
        "--layer",
        metavar="LAYER",
        help="L0 turns, L1 facts, L2 scenarios, L3 core, pin or scene.",
        parse=one_of("layer", [name.lower() for name in _LAYER_NAMES]),
        offer=words(_LAYER_NAMES),
    ),
]


def _remembering(
    name: str | None, audience: str | None, until: str | None
) -> AbstractContextManager[Memory]:
    with viewed(audience, until) as canon:
        user = Keyboard()
        return open_memory(choose_agent(canon, user, name, audience, until), user)


def _notes(memory: Memory, layer: str | None = None) -> list[Note]:
    """Of the scene, only what holds now."""
    kinds: list[Kind] = [kind for kind, name in LAYERS.items() if layer in (None, name.lower())]
    current = {note.field: note for note in memory.notes("scene")}
    return [n for n in memory.notes(*kinds) if n.text and current.get(n.field, n) is n]


def _show(notes: Sequence[Note]) -> None:
    conversation = None
    for note in notes:
        if note.conversation and note.conversation != conversation:
            show((f"Conversation {note.conversation}, {note.at[:10]}", "bold"))
        conversation = note.conversation
        kind = " ".join(dict.fromkeys([LAYERS[note.kind], note.kind]))
        cut = " (unfinished)" if note.unfinished else ""
        show_indented(f"{note.id}  ", (f"{kind} ", "cyan"), note.line, (cut, "dim"))


def _tally(notes: Sequence[Note]) -> str:
    kinds = Counter(note.kind for note in notes)
    return ", ".join(counted(kinds[kind], kind) for kind in LAYERS if kinds[kind]) or "nothing"


@app.command("list")
def list_notes(
    layer: Layer = None,
    agent: AgentName = None,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """List what an agent remembers in one view: its turns, then each layer above them.

    Example: auto-lorebook memory list --agent "Maren Vale" --layer L1
    """
    with _remembering(agent, audience, until) as memory:
        notes = sorted(_notes(memory, layer), key=lambda n: _LAYER_NAMES.index(LAYERS[n.kind]))
    for number in memory.file.damaged:
        warn(f"{memory.file.path}:{number}: this line cannot be read, so it is passed over.")
    if as_json:
        show_json([note.as_json() for note in notes])
    elif notes:
        # Two chats may have been played by turns.
        latest = {note.conversation: at for at, note in enumerate(notes)}
        _show(sorted(notes, key=lambda note: latest[note.conversation]))
    else:
        say(
            f"{memory.agent.name} remembers nothing of that in this view. "
            "See `auto-lorebook memory agents`."
        )


@app.command()
def agents(as_json: Json = False) -> None:
    """List the agents that have a memory, and in which views. For the game master.

    Example: auto-lorebook memory agents
    """
    with opened() as work:
        found = list(all_memories(work.wiki.folder))
    layers = _LAYER_NAMES[:4]
    rows = [
        {"agent": slug, "as": notes[0].audience or "gm"}
        | {name: sum(LAYERS.get(note.kind) == name for note in notes) for name in layers}
        for slug, notes in found
    ]
    if as_json:
        show_json(rows)
    elif rows:
        show_table(("Agent", "As", *layers), (list(row.values()) for row in rows))
    else:
        say("Nothing is remembered yet. Memory fills as you use `auto-lorebook chat`.")


@app.command()
def search(
    query: Annotated[list[str], argument("QUERY...", "Words to look for.")],
    layer: Layer = None,
    limit: Limit = 10,
    agent: AgentName = None,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Find notes in an agent's memory by their words.

    Example: auto-lorebook memory search ferry debt
    """
    with _remembering(agent, audience, until) as memory:
        notes = [note for note in _notes(memory, layer) if layer or not note.is_compiled]
    found = matching(notes, " ".join(query))[:limit]
    if as_json:
        show_json([note.as_json() for note in found])
    elif found:
        _show(found)
    else:
        say("Nothing was found.")


@app.command()
def forget(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID...", help="Of a note or a conversation.")
    ] = None,
    everything: Annotated[bool, flag("--all", "All that the agent has in this view.")] = False,
    agent: AgentName = None,
    audience: As = None,
    until: Until = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Erase notes for good, with every fact and summary that was made from them.

    Example: auto-lorebook memory forget 3fa91c07
    """
    if bool(ids) == everything:
        raise typer.BadParameter("give ids or --all.")
    with _remembering(agent, audience, until) as memory:
        named = [note.id for name in ids or () for note in memory.named(name)]
        doomed = _notes(memory) if everything else memory.resting_on(named)
        for note in () if yes else doomed[:_PREVIEW]:
            say((f"- {note.line[:200]}", "red"))
        if doomed:
            confirm(Keyboard(yes), f"Forget {_tally(doomed)}? `undo` cannot bring it back.")
        memory.forget(None if everything else named)
    if as_json:
        show_json([note.id for note in doomed])
    say(f"Forgot {_tally(doomed)}.")
    sources = {source for note in doomed if note.id in named for source in note.of}
    if kept := [turn.id for turn in memory.notes("turn") if turn.id in sources]:
        say((f"The turns that it came from are still there: {' '.join(kept)}", "dim"))


@app.command("import")
def import_log(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A chat log, or - for a pipe.")],
    format: source_options.Format = None,
    encoding: source_options.Encoding = None,
    agent: AgentName = None,
    audience: As = None,
    until: Until = None,
    engine: EngineName = None,
    estimate: Estimate = False,
    max_cost: MaxCost = None,
    by_hand: ByHand = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Feed an existing chat log to an agent's memory. Turns that it has already are passed over.

    Example: auto-lorebook memory import maren.jsonl --agent "Maren Vale"
    """

    uploads = source_options.texts(file, source_options.ReadOptions(format, encoding))
    with _remembering(agent, audience, until) as memory:
        before = {note.id for note in _notes(memory)}
        options = ModelOptions(engine, estimate, max_cost, by_hand)
        distiller = import_logs(memory, Keyboard(yes), uploads, options)
    if estimate:
        return
    added = [note for note in _notes(memory) if note.id not in before]
    for warning in distiller.warnings:
        warn(warning)
    if as_json:
        show_json([note.as_json() for note in added])
    say(f"Added {_tally(added)} to the memory of {memory.agent.name}.")
    if distiller.is_stopped:
        raise typer.Exit(1)


@app.command()
def send(
    conversation: Annotated[
        str | None, typer.Argument(metavar="CONVERSATION", help="Its id. Left out: the latest.")
    ] = None,
    title: source_options.Title = None,
    public: Annotated[bool, flag("--public", "It gives away no secret.")] = False,
    agent: AgentName = None,
    audience: As = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Store a conversation as a source, so that its facts can reach the canon through review.

    Unless it was held --as players, it may repeat secrets, so its facts are proposed as secret.

    Example: auto-lorebook memory send --agent "Maren Vale"
    """

    with _remembering(agent, audience, until) as memory:
        info = send_conversation(memory, Keyboard(), conversation, title, public=public)
    if as_json:
        show_json([{"source_id": info.source_id, "title": info.title}])
    else:
        show(info.source_id)
    say("Next: ", (suggestion("run", info.source_id), "bold"))
