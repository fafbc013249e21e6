"""`serve`: live lore for any chat program that speaks OpenAI's protocol."""

from typing import Annotated
from urllib.parse import urlsplit

import typer

from auto_lorebook.app.context import chosen_options
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import (
    AgentName,
    Also,
    As,
    Budget,
    Depth,
    Director,
    Recursive,
    Until,
    filled,
    flag,
    new_app,
    option,
)
from auto_lorebook.cli.terminal.output import say, show
from auto_lorebook.cli.workspace import suggestion, which_wiki
from auto_lorebook.config.settings import Home
from auto_lorebook.proxy.door import TOKEN_VARIABLE, Door

app = new_app()


def _origin(text: str) -> str:
    parts = urlsplit(text.lower())
    if not (parts.scheme and parts.hostname) or "*" in text:
        raise ValueError(f'"{text}" is not an origin. Write it like https://chat.example.com.')
    return f"{parts.scheme}://{parts.netloc}"


@app.command()
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")
    ] = 5757,
    keep: Annotated[bool, flag("--keep", "Keep each conversation, for `memory send`.")] = False,
    audience: As = None,
    until: Until = None,
    name: AgentName = None,
    also: Also = None,
    budget: Budget = None,
    depth: Depth = None,
    recursive: Recursive = False,
    director: Director = None,
    host: Annotated[
        str,
        option("--host", metavar="ADDRESS", help="Any but loopback needs a token.", parse=filled),
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(
            "--token",
            metavar="TEXT",
            envvar=TOKEN_VARIABLE,
            show_envvar=False,
            help=f"What clients must give as their API key. Left out: {TOKEN_VARIABLE}.",
        ),
    ] = None,
    hosts: Annotated[
        list[str] | None,
        option("--allow-host", metavar="NAME", help="Another name for this machine. Repeatable."),
    ] = None,
    origins: Annotated[
        list[str] | None,
        option(
            "--allow-origin",
            metavar="URL",
            help="A web page that may call from a browser. Repeatable.",
            parse=_origin,
        ),
    ] = None,
) -> None:
    """Add lore to each request of SillyTavern or another chat program, on its way to your model.

    Give the program this proxy's address in place of the model server's. Unless --as or a
    character's --agent says otherwise, the model is told only what the players know.

    Example: auto-lorebook serve --port 5757 --keep
    """
    door = Door(host, port, token, hosts or (), origins or ())
    from auto_lorebook.app.serving import Serving, choose_lore, model_server
    from auto_lorebook.proxy.server import serve

    user, which, server = Keyboard(), which_wiki(), model_server(Home())
    door.refuse_to_call_itself(server.url)
    lore = choose_lore(which, also or (), user, name, audience, until)
    options, director = chosen_options(budget, depth, director, recursive=recursive)
    serving = Serving(lore, server, user, options, director=director, keeps=keep)
    chosen = {"--agent": name, "--as": audience if lore.agent.character else audience or "players"}
    flags = [word for pair in chosen.items() if pair[1] for word in map(str, pair)]
    sending = suggestion("memory", "send", *flags)

    def ready() -> None:
        say(f"The model at {serving.destination} is told {lore.description}.")
        if keep:
            say("Chats are kept. To bring the latest into canon: ", (sending, "bold"))
        else:
            say("Chats are not kept. --keep would keep them.")
        say("Give your chat program this address. Ctrl-C stops the proxy.")
        show((door.url(listener), "bold"))

    with door.open() as listener:
        serve(serving, door, listener, ready)
