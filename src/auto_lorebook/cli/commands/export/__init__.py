"""`export`: the wiki in other forms."""

from auto_lorebook.cli.commands.export import site, vocabulary
from auto_lorebook.cli.options import new_app

app = new_app("Take the wiki elsewhere.")


@app.callback()
def _group() -> None:
    """Keeps `export` a group of formats."""


app.command("site")(site.export_site)
app.command("vocabulary")(vocabulary.export_vocabulary)
