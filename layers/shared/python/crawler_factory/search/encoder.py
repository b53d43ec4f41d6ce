"""Turns text into vectors with a sentence-transformers model of the BERT family. It needs no PyTorch."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Padding, Tokenizer, Truncation

from crawler_factory.core.errors import UsageError

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
MOST_TOKENS = 128
TEXTS_A_BATCH = 16

Vectors = np.ndarray[Any, np.dtype[np.float32]]


class Encoder:
    def __init__(self, model: str) -> None:
        """`model` is a folder, or a name on the Hugging Face hub."""
        try:
            folder = (
                Path(model) if Path(model).is_dir() else Path(snapshot_download(model, allow_patterns=FILES))
            )
            self._config = json.loads((folder / FILES[0]).read_bytes())
            self._tokenizer = Tokenizer.from_file(str(folder / FILES[1])).compile()
            self._weights = load_file(folder / FILES[2])
        except Exception as error:  # Each of the three libraries has its own kinds, or none.
            raise UsageError(
                f"Cannot load the model {model}, which needs {', '.join(FILES)}: {error}"
            ) from None
        if (
            self._config.get("model_type") != "bert"
            or "embeddings.word_embeddings.weight" not in self._weights
        ):
            raise UsageError(
                f"{model} is not a sentence-transformers model of the BERT family, such as MiniLM."
            )

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row of length 1 for each. Texts of like length go together, so that little is padding."""
        vectors = np.zeros((len(texts), self._config["hidden_size"]), np.float32)
        order = sorted(range(len(texts)), key=lambda place: len(texts[place]))
        for start in range(0, len(order), TEXTS_A_BATCH):
            places = order[start : start + TEXTS_A_BATCH]
            vectors[places] = self._encode(
                [texts[place].encode(errors="replace").decode() for place in places]
            )
        return vectors

    def _encode(self, texts: list[str]) -> Vectors:
        encoded = self._tokenizer.encode_batch(
            texts, padding=Padding(), truncation=Truncation(max_length=MOST_TOKENS)
        )
        ids, mask = (
            np.array([each.ids for each in encoded]),
            np.array([each.attention_mask for each in encoded], np.float32),
        )
        word, position, kind = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = self._normalised(word[ids] + position[: ids.shape[1]] + kind[0], "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._dense(
                self._attention(states, mask, f"{layer}.attention.self"), f"{layer}.attention.output.dense"
            )
            states = self._normalised(states + attended, f"{layer}.attention.output")
            inner = self._dense(states, f"{layer}.intermediate.dense")
            inner *= 0.5 + 0.5 * np.tanh(inner * (0.7978846 + 0.0356774 * inner * inner))  # GELU
            states = self._normalised(states + self._dense(inner, f"{layer}.output.dense"), f"{layer}.output")
        pooled = (states * mask[..., None]).sum(1)
        return np.asarray(pooled / (np.linalg.norm(pooled, axis=1, keepdims=True) + 1e-9))

    def _attention(self, states: Vectors, mask: Vectors, name: str) -> Vectors:
        by_head = (*states.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(states, f"{name}.{part}").reshape(by_head).transpose(0, 2, 1, 3)
            for part in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 1, 3, 2) / query.shape[-1] ** 0.5 + (mask[:, None, None] - 1) * 1e4
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        return np.asarray(
            (weights @ value / weights.sum(-1, keepdims=True)).transpose(0, 2, 1, 3).reshape(states.shape)
        )

    def _dense(self, states: Vectors, name: str) -> Vectors:
        rows = (
            states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
            + self._weights[f"{name}.bias"]
        )
        return np.asarray(rows.reshape(*states.shape[:2], -1))

    def _normalised(self, states: Vectors, name: str) -> Vectors:
        centred = states - states.mean(-1, keepdims=True)
        scaled = centred / np.sqrt(
            (centred * centred).mean(-1, keepdims=True) + self._config["layer_norm_eps"]
        )
        return np.asarray(
            scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        )
