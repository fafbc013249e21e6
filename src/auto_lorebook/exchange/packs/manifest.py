"""What a lorepack holds, and its manifest."""

import hashlib
from dataclasses import dataclass

from pydantic import BaseModel, Field

from auto_lorebook.exchange.packs.paths import kind_of
from auto_lorebook.lore.wording import counted

FORMAT = "lorepack"
VERSION = 2
_SINCE_2 = ("notes", "picture")
MANIFEST = "manifest.json"
MAX_BYTES = 1_000_000_000  # unpacked
MAX_FILES = 100_000
MAX_LISTING_BYTES = 25_000_000  # for the manifest, and for the zip's own list of members


class Checked(BaseModel, strict=True):
    size: int = Field(ge=0)
    sha256: str

    @classmethod
    def of(cls, data: bytes) -> "Checked":
        return cls(size=len(data), sha256=hashlib.sha256(data).hexdigest())


class VectorFile(BaseModel, strict=True):
    model: str = Field(min_length=1, max_length=500)
    dimensions: int = Field(ge=1, le=65_536)
    file: str = Field(pattern=r"^vectors/\d{1,6}\.bin$")


class Manifest(BaseModel, strict=True):
    format: str
    format_version: int = Field(ge=1)
    vectors: list[VectorFile] = Field(default_factory=list)
    files: dict[str, Checked]


@dataclass(frozen=True)
class Pack:
    files: dict[str, bytes]  # by path from the wiki's root
    vectors: dict[str, dict[str, bytes]]  # by model, then by text key

    @property
    def version(self) -> int:
        """The earliest format that can hold it, so that as many programs as may can open it."""
        return VERSION if any(kind_of(path) in _SINCE_2 for path in self.files) else 1

    @property
    def counts(self) -> dict[str, int]:
        kinds = {path: kind_of(path) for path in self.files}
        infos = (p for p, kind in kinds.items() if kind == "source" and p.count("/") == 2)
        return {
            "entities": sum(kind == "entity" for kind in kinds.values()),
            "sources": sum(path.endswith("/info.yaml") for path in infos),
            "vectors": sum(map(len, self.vectors.values())),
            "memory_files": sum(kind == "memory" for kind in kinds.values()),
            "notes": sum(kind == "notes" for kind in kinds.values()),
            "pictures": sum(kind == "picture" for kind in kinds.values()),
        }

    def __str__(self) -> str:
        names = ("entity", "source", "vector", "memory file", "notes file", "picture")
        nouns = zip(self.counts.values(), names, strict=True)
        return ", ".join(counted(n, noun) for n, noun in nouns if n or noun == "entity")
