"""Turns texts into unit vectors, with a small local model or a server's embeddings endpoint."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from auto_lorebook.lore.errors import LoreError, MissingExtraError
from auto_lorebook.providers.server.settings import Advice, Server
from auto_lorebook.providers.server.statuses import retrying

LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
_LONGEST = 256  # tokens: what the model was trained on

Vector = list[float]


class Embedder(Protocol):
    name: str
    batch: int

    def embed(self, texts: Sequence[str]) -> list[Vector]: ...


def model_named(setting: str) -> str:
    """The name by which the option `search.embeddings` stores vectors."""
    if setting.lower() in ("local", "on", "true"):
        return LOCAL_MODEL
    return str(folder) if (folder := Path(setting).expanduser()).is_absolute() else setting


def embedder(setting: str, server: Callable[[], Server | None]) -> Embedder:
    model = model_named(setting)
    if model == LOCAL_MODEL and setting != model:
        return LocalEmbedder(None)
    if Path(model).is_absolute():
        return LocalEmbedder(Path(model))
    if configured := server():
        return ServerEmbedder(configured, setting)
    raise LoreError(
        f'search.embeddings names the model "{setting}", but no server is set up. Set '
        'models.base_url or a key, or set search.embeddings to "local" or "off".'
    )


def _unit(vectors: list[Vector]) -> list[Vector]:
    lengths = (max(math.hypot(*vector), 1e-9) for vector in vectors)
    return [[x / length for x in vector] for vector, length in zip(vectors, lengths, strict=True)]


class LocalEmbedder:
    batch = 16

    def __init__(self, folder: Path | None) -> None:
        self.name, self._folder = str(folder or LOCAL_MODEL), folder

    def _file(self, name: str) -> str:
        if self._folder:
            places = (self._folder / name, self._folder / Path(name).name)
            if found := next((place for place in places if place.is_file()), None):
                return str(found)
            raise LoreError(f"{self._folder} has no {name}. Point search.embeddings at a model.")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from platformdirs import user_cache_path

        cache = user_cache_path("auto-lorebook") / "models"
        if isinstance(cached := try_to_load_from_cache(LOCAL_MODEL, name, cache), str):
            return cached
        try:
            return hf_hub_download(LOCAL_MODEL, name, cache_dir=cache)
        except Exception as error:  # the hub raises its HTTP library's errors as well as its own
            raise LoreError(
                f"Could not download {LOCAL_MODEL} ({type(error).__name__}). Try again online, or "
                "set search.embeddings to a folder that holds it."
            ) from None

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        try:
            import onnxruntime
            import tokenizers

            tokenizer = tokenizers.Tokenizer.from_file(self._file("tokenizer.json"))
        except ImportError:
            raise MissingExtraError("local vectors", "semantic") from None
        model = self._file("onnx/model.onnx")
        session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
        return _padding(tokenizers, tokenizer), session

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        tokenizer, session = self._loaded  # first, since it names the extra that brings numpy
        import numpy as np

        encoded = tokenizer.encode_batch(list(texts))
        fields = {
            "input_ids": "ids",
            "attention_mask": "attention_mask",
            "token_type_ids": "type_ids",
        }
        given = {
            wanted.name: np.array([getattr(row, fields[wanted.name]) for row in encoded], np.int64)
            for wanted in session.get_inputs()
        }
        states = session.run(None, given)[0]
        return _unit((states * given["attention_mask"][:, :, None]).sum(axis=1).tolist())


def _padding(library: Any, tokenizer: Any) -> Any:
    """Version 1 of the library changed how, and faster-whisper needs an earlier one."""
    if hasattr(tokenizer, "compile"):
        tokenizer.truncation = library.Truncation(max_length=_LONGEST)
        tokenizer.padding = library.Padding()
        return tokenizer.compile()
    tokenizer.enable_truncation(_LONGEST)
    tokenizer.enable_padding()
    return tokenizer


class ServerEmbedder:
    batch = 64

    def __init__(self, server: Server, model: str) -> None:
        from auto_lorebook.providers.server.connection import Connection

        self.name = model
        self._connection = Connection(
            replace(server, model=model, advice=Advice(model="search.embeddings"))
        )

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        return _unit(retrying(lambda: self._connection.embeddings(texts), threading.Event()))
