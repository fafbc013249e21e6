"""`graph`: entities and their relations."""

from auto_lorebook.cli.commands.graph import browse, change, propose
from auto_lorebook.cli.options import new_app

app = new_app("Show, edit and grow the graph of relations.", default="show")
app.command("show")(browse.show_graph)
app.command()(browse.path)
app.command()(browse.history)
app.command()(browse.export)
app.command()(change.add)
app.command()(change.edit)
app.command()(change.remove)
app.command()(propose.extend)
app.command()(propose.build)
