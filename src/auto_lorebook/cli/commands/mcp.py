"""`mcp`: one view of the wiki, for another program's model."""

import sys

from auto_lorebook.chat.agent import find_agent
from auto_lorebook.cli.keyboard import Keyboard
from auto_lorebook.cli.options import AgentName, As, Until, new_app
from auto_lorebook.cli.terminal.output import say
from auto_lorebook.cli.workspace import viewed

app = new_app()


@app.command()
def mcp(audience: As = None, until: Until = None, name: AgentName = None) -> None:
    """Serve one view of the wiki to an MCP client, over standard input and output.

    The client can search and read, keep notes in the agent's memory, and queue facts for review.
    In the game master's view, its model can also read a source that you have ingested.

    Example: auto-lorebook mcp --as players
    """
    with viewed(audience, until) as canon:
        agent = find_agent(canon, name, audience, until)
    from auto_lorebook.mcp.server import serve

    if sys.stdin.isatty():
        say("Waiting for an MCP client, which normally starts this itself. Ctrl-D stops it.")
    serve(agent, Keyboard())
