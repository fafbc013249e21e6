"""Rewrites a Whisper model, as OpenAI publishes it, into the form that faster-whisper runs.

CTranslate2's own converter does the same, but needs a gigabyte of PyTorch to read the weights.
"""

import json
import shutil
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

WEIGHTS = "model.safetensors"
_COPIED = ("tokenizer.json", "preprocessor_config.json")
FILES = (WEIGHTS, "config.json", "generation_config.json", *_COPIED)


class _Weights:
    def __init__(self, file: Any) -> None:
        self._file, self._names = file, set(file.keys())

    def get(self, name: str) -> Any:
        return self._file.get_tensor(f"model.{name}")

    def linear(self, spec: Any, *names: str) -> None:
        """Several are stacked into one, and one that has no bias gets zeros."""
        weights = [self.get(f"{name}.weight") for name in names]
        biases = [
            self.get(f"{name}.bias") if f"model.{name}.bias" in self._names else weight[:, 0] * 0
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.get(f"{name}.weight"), self.get(f"{name}.bias")

    def attention(self, spec: Any, name: str, groups: tuple[str, ...]) -> None:
        for linear, group in zip(spec.linear, groups, strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in group.split()))
        self.norm(spec.layer_norm, f"{name}_layer_norm")

    def side(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self.get(f"{side}.embed_positions.weight")
        self.norm(spec.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(spec.layer):
            name = f"{side}.layers.{number}"
            self.attention(layer.self_attention, f"{name}.self_attn", ("q k v", "out"))
            if side == "decoder":
                self.attention(layer.attention, f"{name}.encoder_attn", ("q", "k v", "out"))
            self.linear(layer.ffn.linear_0, f"{name}.fc1")
            self.linear(layer.ffn.linear_1, f"{name}.fc2")
            self.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")


def convert(source: Path, target: Path) -> None:
    """`target` is an empty folder."""
    sizes = json.loads((source / "config.json").read_bytes())
    making = json.loads((source / "generation_config.json").read_bytes())
    layers, heads = sizes["decoder_layers"], sizes["decoder_attention_heads"]
    spec = WhisperSpec(sizes["encoder_layers"], sizes["encoder_attention_heads"], layers, heads)
    with safe_open(source / WEIGHTS, "numpy") as file:
        weights = _Weights(file)
        weights.linear(spec.encoder.conv1, "encoder.conv1")
        weights.linear(spec.encoder.conv2, "encoder.conv2")
        weights.side(spec.encoder, "encoder")
        weights.side(spec.decoder, "decoder")
        spec.decoder.embeddings.weight = weights.get("decoder.embed_tokens.weight")
        spec.decoder.projection.weight = spec.decoder.embeddings.weight
    spec.config.suppress_ids = making["suppress_tokens"]
    spec.config.suppress_ids_begin = making["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(making.get("lang_to_id", {}).values())
    later_heads = list(product(range(layers // 2, layers), range(heads)))
    spec.config.alignment_heads = making.get("alignment_heads") or later_heads
    numbers = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(numbers, key=numbers.__getitem__)[: sizes["vocab_size"]]
    tokens += [f"<|{step * 0.02:.2f}|>" for step in range(sizes["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in _COPIED:
        shutil.copyfile(source / name, target / name)
