"""`entities`: the people, places and things in the wiki."""

from auto_lorebook.cli.commands.entities import browse, change, edit, show
from auto_lorebook.cli.options import new_app

app = new_app("Browse and change people, places and things.")
app.command("list")(browse.list_entities)
app.command("show")(show.show_entity)
app.command()(change.new)
app.command()(edit.edit)
app.command("set")(change.set_fields)
app.command()(change.rename)
app.command()(change.move)
app.command()(change.merge)
app.command()(change.duplicates)
app.command()(change.delete)
