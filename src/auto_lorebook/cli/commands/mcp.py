"""`mcp`: one view of the wiki, for another program's model."""

import sys

import typer

from auto_lorebook.chat.agent import find_agent
from auto_lorebook.cli.agents import AgentName
from auto_lorebook.cli.options import As, Until, new_app
from auto_lorebook.cli.output import say
from auto_lorebook.cli.viewing import semantic_for, viewed

app = new_app()


@app.command()
def mcp(
    ctx: typer.Context, audience: As = None, until: Until = None, name: AgentName = None
) -> None:
    """Serve one view of the wiki to an MCP client, over standard input and output.

    The client can search and read, keep notes in the agent's memory, and queue facts for review.

    Example: auto-lorebook mcp --as players
    """
    with viewed(ctx, audience, until) as canon:
        agent = find_agent(canon, name, audience, until)
    from auto_lorebook.mcp.server import serve
    from auto_lorebook.mcp.tools import Tools

    if sys.stdin.isatty():
        say("Waiting for an MCP client, which normally starts this itself. Ctrl-D stops it.")
    serve(Tools(agent, semantic_for))
