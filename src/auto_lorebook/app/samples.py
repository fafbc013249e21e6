"""The bundled sample games, taken through the real stages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from auto_lorebook.app.intake import take_in
from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.stages import Stages
from auto_lorebook.app.unattended import Unattended
from auto_lorebook.app.user import User
from auto_lorebook.app.wikis import register
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import Home, Registered
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pipeline.fixtures import load_fixture, recorded_reply
from auto_lorebook.pipeline.read_stage import Request
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.store.layout import CONTEXT, SourcePaths
from auto_lorebook.wiki.wiki import Wiki, start_wiki

_DEMO = "demo-session"
_RECORDED = (
    "An invented game. A strong model read it once, and its recorded replies were used here."
)


def register_demo(user: User, folder: Path) -> Registered:
    is_demo = (folder / SourcePaths(_DEMO).info).exists()
    if folder.is_dir() and not is_demo and any(folder.iterdir()):
        raise LoreError(f"{folder} has files in it already. Give `demo` a new folder.")
    registry = Registry(Home())
    taken = {entry.nickname for entry in registry.home.settings().wikis}
    free = next(name for n in count(1) if (name := f"demo-{n}" if n > 1 else "demo") not in taken)
    return register(registry, user, folder, None if registry.at(folder) else free)


def _take_in_demo(work: Workspace) -> SourceInfo:
    fixture, upload = load_fixture("demo")
    if not work.wiki.sources.has(_DEMO):
        with work.wiki.changing("Describe the setting") as draft:
            draft.edit(CONTEXT)["setting"] = fixture.setting.data()
    return take_in(work, upload, fixture.source_info(_DEMO), interview=False, is_sample=True)


@contextmanager
def offline_trial() -> Iterator[Wiki]:
    """What the offline engine makes of the demo's game, in a wiki that is then thrown away."""
    with TemporaryDirectory() as folder:
        start_wiki(Path(folder))
        with Wiki(Path(folder)) as wiki:
            work = Workspace(wiki, Unattended(yes=True))
            Stages(work, ModelOptions("offline")).run(_take_in_demo(work))
            yield wiki


def run_demo(work: Workspace, *, is_recorded: bool) -> None:
    info = _take_in_demo(work)
    if is_recorded and source_status(work.wiki, info).stage == "ingested":
        _play_recording(work, info)
    Stages(work, ModelOptions("offline")).run(info)
    work.refresh_pages()


def _play_recording(work: Workspace, info: SourceInfo) -> None:
    from auto_lorebook.engines.llm.answers import PlanReply, WindowReading
    from auto_lorebook.providers.recorded import Recorded

    with work.wiki.changing("Say how the sample game was read") as draft:
        draft.edit(SourcePaths(_DEMO).info).setdefault("context", {})["notes"] = _RECORDED
    shapes = {"read": WindowReading, "plan": PlanReply}
    replies = {shape.__name__: recorded_reply("demo", stage) for stage, shape in shapes.items()}
    # The plan's reply refers to every claim by number, so no segment may be skipped.
    unasked = work._replace(user=Unattended(yes=True))
    Stages(unasked, ModelOptions(transport=Recorded(replies))).propose(info)


def seed_source(work: Workspace, name: str, source_id: str | None, stop_before: str) -> SourceInfo:
    fixture, upload = load_fixture(name)
    info = take_in(work, upload, fixture.source_info(source_id), interview=False, is_sample=True)
    stages = Stages(work, ModelOptions("offline"))
    steps: dict[str, Callable[[SourceInfo], object]] = {
        "read": lambda info: stages.read(info, Request()),
        "plan": stages.plan,
        "extract": stages.extract,
    }
    for step, take in steps.items():
        if step == stop_before:
            break
        if source_status(work.wiki, info).step == step:
            take(info)
    stages.say_next(info)
    return info
