"""The sample sources that ship in `_qa_fixtures/`, for `demo` and `seed-ingest`."""

from importlib.resources import files

from pydantic import Field

from auto_lorebook.files.yaml_read import parse
from auto_lorebook.lore.errors import NotFoundError
from auto_lorebook.lore.record import Record
from auto_lorebook.lore.source import Setting, SourceContext, SourceInfo, Speaker
from auto_lorebook.pipeline.ingest import Upload
from auto_lorebook.readers.detect import read_document

_HOME = files("auto_lorebook") / "_qa_fixtures"


class Fixture(Record):
    title: str
    session_date: str | None = None
    setting: Setting = Setting()
    speakers: list[Speaker] = Field(default_factory=list)
    name_corrections: dict[str, str] = Field(default_factory=dict)

    def source_info(self, source_id: str | None = None) -> SourceInfo:
        return SourceInfo(
            source_id=source_id or "",
            title=self.title,
            session_date=self.session_date,
            context=SourceContext(speakers=self.speakers),
            name_corrections=self.name_corrections,
        )


def load_fixture(name: str) -> tuple[Fixture, Upload]:
    names = sorted(entry.name for entry in _HOME.iterdir() if (entry / "fixture.yaml").is_file())
    if name not in names:
        raise NotFoundError(f'No fixture is called "{name}". Use one of: {", ".join(names)}.')
    fixture = parse(Fixture, (_HOME / name / "fixture.yaml").read_bytes(), f"{name}/fixture.yaml")
    source = next(file for file in (_HOME / name).iterdir() if file.name.startswith("transcript."))
    data = source.read_bytes()
    return fixture, Upload(source.name, data, read_document(data, source.name))


def recorded_reply(name: str, stage: str) -> str:
    """What a strong model answered to the real prompt of that stage."""
    return (_HOME / name / f"recorded-{stage}.json").read_text("utf-8")
