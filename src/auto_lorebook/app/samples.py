"""The bundled sample games, taken through the real stages with the offline engine."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from auto_lorebook.app.intake import take_in
from auto_lorebook.app.models import ModelOptions
from auto_lorebook.app.stages import Stages
from auto_lorebook.app.user import User
from auto_lorebook.app.wikis import register
from auto_lorebook.app.workspace import Workspace
from auto_lorebook.config.registry import Registry
from auto_lorebook.config.settings import Home, Registered
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.lore.source import SourceInfo
from auto_lorebook.pipeline.fixtures import load_fixture
from auto_lorebook.pipeline.read_stage import Request
from auto_lorebook.pipeline.stages import source_status
from auto_lorebook.store.layout import CONTEXT, SourcePaths

_DEMO = "demo-session"


def register_demo(user: User, folder: Path) -> Registered:
    is_demo = (folder / SourcePaths(_DEMO).info).exists()
    if folder.is_dir() and not is_demo and any(folder.iterdir()):
        raise LoreError(f"{folder} has files in it already. Give `demo` a new folder.")
    registry = Registry(Home())
    taken = {entry.nickname for entry in registry.home.settings().wikis}
    free = next(name for n in count(1) if (name := f"demo-{n}" if n > 1 else "demo") not in taken)
    return register(registry, user, folder, None if registry.at(folder) else free)


def run_demo(work: Workspace) -> None:
    fixture, upload = load_fixture("demo")
    if not work.wiki.sources.has(_DEMO):
        with work.wiki.changing("Describe the setting") as draft:
            draft.edit(CONTEXT)["setting"] = fixture.setting.data()
    info = take_in(work, upload, fixture.source_info(_DEMO), interview=False)
    Stages(work, ModelOptions("offline")).run(info)
    work.refresh_pages()


def seed_source(work: Workspace, name: str, source_id: str | None, stop_before: str) -> SourceInfo:
    fixture, upload = load_fixture(name)
    info = take_in(work, upload, fixture.source_info(source_id), interview=False)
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
