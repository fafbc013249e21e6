"""`extract`: from a plan to proposals."""

import typer

from auto_lorebook.cli.driver import Driver, chosen_sources
from auto_lorebook.cli.opening import opened
from auto_lorebook.cli.options import WaitingSource, Yes, new_app
from auto_lorebook.cli.spending import ModelOptions

app = new_app()


@app.command()
def extract(ctx: typer.Context, source: WaitingSource = None, yes: Yes = False) -> None:
    """Find each planned claim's quote in the source, and write proposals. No model is called.

    Example: auto-lorebook extract session-01
    """
    with opened(ctx, yes) as wiki:
        driver = Driver(ctx, wiki, ModelOptions(yes=yes))
        for info in chosen_sources(wiki, source, "extract"):
            driver.extract(info)
            driver.say_next(info)
