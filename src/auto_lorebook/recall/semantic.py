"""Likeness of meaning between a text and what a view holds. Only that is ever embedded."""

from collections.abc import Callable, Iterable

import numpy as np

from auto_lorebook.index.fulltext import Kind
from auto_lorebook.index.vectors import VectorStore, text_key
from auto_lorebook.lore.errors import LoreError
from auto_lorebook.providers.embeddings import Embedder, Vectors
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
        self._tables: dict[Kind, tuple[list[int], Vectors]] = {}
        self._queries: dict[str, Vectors] = {}

    def likeness(self, kind: Kind, text: str) -> dict[int, float]:
        """The cosine for each of the index's rows of one kind that is in view."""
        if kind not in self._tables:
            self._tables[kind] = self._table(kind)
        rows, vectors = self._tables[kind]
        if not rows or not text.strip():
            return {}
        if text not in self._queries:
            self._queries[text] = self._embedder.embed([text[-_LONGEST_QUERY:]])[0]
        if vectors.shape[1] != (width := len(self._queries[text])):
            rows, vectors = self._tables[kind] = self._table(kind, width)
        cosines = (vectors @ self._queries[text]).tolist()
        return dict(sorted(zip(rows, cosines, strict=True), key=lambda pair: pair[1]))

    def _table(self, kind: Kind, width: int | None = None) -> tuple[list[int], Vectors]:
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
            return [], np.zeros((0, 0), np.float32)
        self._embed(kind, sorted(new, key=lambda text: (len(text), text)))  # like lengths pad least
        if len({len(known[key]) for key in keys}) > 1:
            if width:
                raise LoreError(
                    f"{self._embedder.name} gives vectors of several widths. Set "
                    "search.embeddings to another model."
                )
            return self._table(kind, self._embedder.embed(texts[:1]).shape[1])
        packed = np.frombuffer(b"".join(known[key] for key in keys), np.float16)
        return rows, packed.reshape(len(keys), -1 if keys else 0).astype(np.float32)

    def _embed(self, kind: Kind, texts: list[str]) -> None:
        size = self._embedder.batch
        batches = [texts[at : at + size] for at in range(0, len(texts), size)]
        for batch in self._progress(kind, batches) if batches else ():
            vectors = self._embedder.embed(batch).astype(np.float16)
            self._store.put(list(map(text_key, batch)), [vector.tobytes() for vector in vectors])
