"""`extract`: from a plan to proposals."""

from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.stages import Stages, chosen_sources
from auto_lorebook.cli.options import WaitingSource, Yes, new_app
from auto_lorebook.cli.workspace import opened

app = new_app()


@app.command()
def extract(source: WaitingSource = None, yes: Yes = False) -> None:
    """Find each planned claim's quote in the source, and write proposals. No model is called.

    Example: auto-lorebook extract session-01
    """
    with opened(yes, may_start=True) as work:
        stages = Stages(work, ModelOptions())
        for info in chosen_sources(work, source, "extract"):
            stages.extract(info)
            stages.say_next(info)
