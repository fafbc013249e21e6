"""`export lorepack`."""

from pathlib import Path
from typing import Annotated

from auto_lorebook.cli.options import Json, flag, output_option
from auto_lorebook.cli.terminal.delivery import deliver
from auto_lorebook.cli.terminal.output import show_json, warn
from auto_lorebook.cli.workspace import opened
from auto_lorebook.config.settings import Home


def export_lorepack(
    output: Annotated[Path, output_option("The pack to write.")],
    memory: Annotated[bool, flag("--memory", "Include chat memory.")] = False,
    as_json: Json = False,
) -> None:
    """Pack the whole wiki, secrets too, in one file for `import`: canon, sources and vectors.

    It holds no key, options, history or pending work, and it takes no view.

    Example: auto-lorebook export lorepack --output saltmarch.lorepack
    """
    from auto_lorebook.exchange.packs.writing import gather, zipped

    with opened() as work:
        wiki = work.wiki
        wiki.folder.refuse_own(output)
        pack, left_out = gather(wiki, Home().folder, memory=memory)
        for path, reason in left_out.items():
            warn(f"{path} was left out: {reason}.")
        deliver(wiki, zipped(pack), output, f"a lorepack of {pack}")
    warn("This is the whole wiki: secrets are included. Do not hand it to the players.")
    if as_json:
        show_json({"path": str(output), **pack.counts, "left_out": list(left_out)})
