"""Likeness of meaning between a text and what a view holds. Only that is ever embedded."""

import struct
from array import array
from collections.abc import Callable, Iterable
from operator import mul

from auto_lorebook.index.fulltext import Kind
from auto_lorebook.index.vectors import VectorStore, text_key
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.providers.embeddings import Embedder, Vector
from auto_lorebook.recall.documents import all_documents
from auto_lorebook.wiki.view.canon import Canon

# A small model blurs a long text, so a passage is embedded in parts and scored by its best.
_PART = 500
_LONGEST_QUERY = 1000
_NUMBER_BYTES = 2
_WITHOUT_WAITING = 100  # parts of passages: a few seconds' work


def _parts(text: str) -> list[str]:
    said, count = text.split(), len(text) // _PART + 1
    if len(said) < 8 * count:  # a script without spaces
        return [text[at : at + _PART // 2] for at in range(0, len(text), _PART // 2)]
    step = len(said) // count + 1
    return [" ".join(said[at : at + step]) for at in range(0, len(said), step)]


class _Table:
    """Stored vectors of one width, each with the index's row that it stands for."""

    def __init__(self, rows: list[int], vectors: list[bytes]) -> None:
        self.rows, self._vectors = rows, vectors
        self.width = len(vectors[0]) // _NUMBER_BYTES if vectors else 0
        try:
            import numpy as np  # not in the base install, and far faster in a big wiki
        except ImportError:
            self._matrix = None
        else:
            numbers = np.frombuffer(b"".join(vectors), "<f2").astype(np.float32)
            self._matrix = numbers.reshape(len(vectors), self.width)

    def cosines(self, query: Vector) -> list[float]:
        if self._matrix is not None:
            return list((self._matrix @ array("f", query)).tolist())
        unpack = struct.Struct(f"<{self.width}e").unpack
        return [sum(map(mul, unpack(vector), query)) for vector in self._vectors]


class Semantic:
    def __init__(
        self,
        canon: Canon,
        embedder: Embedder,
        progress: Callable[[Kind, list[list[str]]], Iterable[list[str]]] = lambda _, all: all,
        *,
        waits: bool = False,
    ) -> None:
        """Passages take minutes to embed, so many new ones are left alone unless it `waits`."""
        self._waits, self.passages_wait = waits, False
        self._canon, self._embedder, self._progress = canon, embedder, progress
        self._store = VectorStore(canon.wiki.folder, embedder.name)
        self._tables: dict[Kind, _Table] = {}
        self._queries: dict[str, Vector] = {}

    def likeness(self, kind: Kind, text: str) -> dict[int, float]:
        """The cosine for each of the index's rows of one kind that is in view."""
        if kind not in self._tables:
            self._tables[kind] = self._table(kind)
        table = self._tables[kind]
        if not table.rows or not text.strip():
            return {}
        if text not in self._queries:
            self._queries[text] = self._embedder.embed([text[-_LONGEST_QUERY:]])[0]
        if table.width != (width := len(self._queries[text])):
            table = self._tables[kind] = self._table(kind, width)
        cosines = table.cosines(self._queries[text]) if table.rows else []
        return dict(sorted(zip(table.rows, cosines, strict=True), key=lambda pair: pair[1]))

    def _table(self, kind: Kind, width: int | None = None) -> _Table:
        """Stored vectors that are not `width` wide came from another model of the same name."""
        rows, texts = [], []
        for n, hit in all_documents(self._canon, kind):
            for part in _parts(hit.findable):
                rows.append(n)
                texts.append(part)
        keys = list(map(text_key, texts))
        known = self._store.known
        new = {
            text
            for text, key in zip(texts, keys, strict=True)
            if key not in known or (width and len(known[key]) != width * _NUMBER_BYTES)
        }
        if kind == "passage" and len(new) > _WITHOUT_WAITING and not self._waits:
            self.passages_wait = True
            return _Table([], [])
        self._embed(kind, sorted(new, key=lambda text: (len(text), text)))  # like lengths pad least
        if len({len(known[key]) for key in keys}) > 1:
            if width:
                raise LoreError(
                    f"{self._embedder.name} gives vectors of several widths. Set "
                    "search.embeddings to another model."
                )
            return self._table(kind, len(self._embedder.embed(texts[:1])[0]))
        return _Table(rows, [known[key] for key in keys])

    def _embed(self, kind: Kind, texts: list[str]) -> None:
        size = self._embedder.batch
        batches = [texts[at : at + size] for at in range(0, len(texts), size)]
        for batch in self._progress(kind, batches) if batches else ():
            vectors = [struct.pack(f"<{len(v)}e", *v) for v in self._embedder.embed(batch)]
            self._store.put(list(map(text_key, batch)), vectors)
