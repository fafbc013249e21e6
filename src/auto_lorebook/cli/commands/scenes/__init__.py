"""`scenes`: runs of a source, filed under events."""

from auto_lorebook.cli.commands.scenes import browse, change, summarise
from auto_lorebook.cli.options import new_app

app = new_app("Capture and summarise scenes, and read out a recap.", default="list")
app.command("list")(browse.list_scenes)
app.command("show")(browse.show_one)
app.command()(change.add)
app.command()(summarise.summarise)
app.command("summarize", hidden=True)(summarise.summarise)
app.command()(change.edit)
app.command()(change.delete)
app.command()(browse.recap)
