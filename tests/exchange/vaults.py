"""A small vault, and ways to see what became of it."""

import io
from pathlib import Path

from PIL import Image
from support import cli


def picture(colour, size=(8, 8), mode="RGB"):
    Image.new(mode, size, colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


ODA = """She rows to [[The Fen|the marsh]].  %%She serves [[Eel King]].%%

> [!quote] Her motto
> Pay first.

| Fare | Price |
|:--|--:|
| One way | 2 cp |

- [x] Mend the oar
- [ ] Tar the hull

```statblock
hp: 21
```

## Secrets
A smuggler.
"""
VAULT = {
    "NPCs/Oda.md": "---\naliases: [Old Oda]\nrace: Elf\nstatus: dead\nlocation: '[[The Fen]]'\n"
    "faction: [[Eelers]]\nimage: '[[oda.png]]'\nlastSync: today\n---\n# Oda\n\n" + ODA,
    "Places/The Fen.md": "Wet. See [her](../NPCs/Oda.md).\r\n\r\n"
    "![A map](../Files/fen%20map.png)\r\n",
    "Factions/Eelers.md": "They trap eels.\n",
    "Quests/Find the oar.md": "---\nstatus: completed\ngiver: '[[Eelers]]'\n---\n- [x] Dredge\n",
    "GM/Eel King.md": "---\nimage: king.png\n---\nHe waits.\n",
    "Session 2 prep.md": "An ambush.\n",
    "Files/oda.png": picture("red"),
    "Files/fen map.png": picture("green"),
    "Files/king.png": picture("black"),
    ".obsidian/app.md": "Settings.",
}


def write(files, root="vault"):
    for path, data in files.items():
        Path(root, path).parent.mkdir(parents=True, exist_ok=True)
        Path(root, path).write_bytes(data if isinstance(data, bytes) else data.encode())


def bring(files, *flags):
    write(files)
    return cli("import", "vault", "--json", *flags).json


def entity(name, *flags):
    return cli("entities", "show", name, "--json", *flags).json


def for_players():
    return (
        cli("export", "markdown", "--as", "players").out
        + cli("export", "json", "--as", "players").out
    )
