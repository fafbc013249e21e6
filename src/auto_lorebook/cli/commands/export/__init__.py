"""`export`: the wiki in other forms."""

from auto_lorebook.cli.commands.export import books, documents, lorepack, site, vocabulary
from auto_lorebook.cli.options import new_app

app = new_app("Write a site, a lorebook, a document or a lorepack.")


app.command("site")(site.export_site)
for name in books.BOOKS:
    app.command(name)(books.command_for(name))
app.command("card-book")(books.export_card_book)
app.command("markdown")(documents.export_markdown)
app.command("json")(documents.export_json)
app.command("lorepack")(lorepack.export_lorepack)
app.command("vocabulary")(vocabulary.export_vocabulary)
