"""Turns text into vectors, and compares them."""

import os
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from re import finditer

import numpy as np
from tokenizers import Tokenizer, Truncation

from hippo_core.errors import HippoError
from hippo_core.storage import Redacted
from hippo_core.text import one_line
from hippo_meaning.model_files import ModelFiles

# Such models read a paragraph at a time, so a long text gets a vector for each piece.
_PIECE = r"\S.{0,799}\S{0,40}"
_MAX_PIECES, _MAX_TOKENS = 8, 256
_SCALE = 127
_BLOCK = 4096


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        # The runtime reads this as it loads; otherwise it may report usage to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # One text at a time gains little from more threads, and an ingest runs in the background.
        options.intra_op_num_threads = 1
        try:
            tokenizer = Tokenizer.from_file(files.tokenizer)
            tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._network = onnxruntime.InferenceSession(
                str(files.network), options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [given.name for given in self._network.get_inputs()]
            self._width = len(self._vector("trial"))
        except Exception as error:  # neither library has a base class for its own
            raise HippoError(
                f"cannot use the embedding model in {files.tokenizer.parent} "
                f"({one_line(str(error), 160)}); remove or replace it, then run `hippo ingest`"
            ) from error

    def embed(self, text: Redacted) -> bytes:
        """A unit vector for each piece, at a byte for each dimension."""
        pieces = islice(finditer(_PIECE, " ".join(text.split())), _MAX_PIECES)
        vectors = [self._vector(piece[0]) for piece in pieces] or [self._vector("")]
        return bytes(np.rint(np.array(vectors) * _SCALE).astype(np.int8).data)

    def cosines(self, query: Redacted, embedded: Sequence[bytes]) -> list[float]:
        """For each embedded text, that of its nearest piece."""
        wanted = self._vector(query) / _SCALE
        found: list[float] = []
        for start in range(0, len(embedded), _BLOCK):
            block = embedded[start : start + _BLOCK]
            rows = np.frombuffer(b"".join(block), np.int8).reshape(-1, self._width)
            firsts = np.cumsum([0, *map(len, block[:-1])]) // self._width
            found += np.maximum.reduceat(rows @ wanted, firsts).tolist()
        return found

    def _vector(self, text: str) -> np.ndarray:
        # Never in batches: a quantised model scales by the batch, so a vector would vary with it.
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._network.run(None, {name: given[name] for name in self._inputs})[0][0]
        vector: np.ndarray = output.mean(axis=0) if output.ndim == 2 else output
        vector /= np.linalg.norm(vector) or 1
        return vector


@lru_cache(maxsize=1)
def encoder(files: ModelFiles) -> Encoder:
    """A server loads its model once."""
    return Encoder(files)
