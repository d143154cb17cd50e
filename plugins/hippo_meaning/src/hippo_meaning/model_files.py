"""Finds the model that `embedding_model` names, and fetches one from the hub."""

import hashlib
import re
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_core.text import one_line

_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_TOKENIZER = "tokenizer.json"
# Quantised ones first: a quarter of the size, and quicker.
_NAMES = ("model_quantized", "model_int8", "model_quint8_avx2", "model")
_NETWORKS = [f"{folder}{name}.onnx" for name in _NAMES for folder in ("onnx/", "")]
_SAMPLE_BYTES = 1 << 20


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path
    fingerprint: str
    """Follows the content, so that a replaced model never meets the old one's vectors."""


def model_folder(name: str, downloads: Path) -> Path:
    given = Path(name).expanduser()
    return given if given.is_absolute() else downloads / name.replace("/", "--")


def find_model(name: str, downloads: Path, *, fetch: bool = False) -> ModelFiles:
    # The bundle has this plugin even without the extra that brings its libraries.
    if not all(map(find_spec, _LIBRARIES)):
        raise HippoError(
            "embedding_model is set, but its libraries are missing; install hippo with its "
            "extra, as `hippo-brain[meaning]`, or run `hippo config unset embedding_model`"
        )
    folder = model_folder(name, downloads)
    if Path(name).expanduser().is_absolute():
        if files := _files_in(folder):
            return files
        raise HippoError(
            f"{folder} does not hold {_TOKENIZER} and model.onnx; correct embedding_model"
        )
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise HippoError(
            f"{name!r} is neither OWNER/NAME on the model hub nor a folder's full path; "
            "correct embedding_model"
        )
    if fetch and not _files_in(folder):
        _download(name, folder)
    if files := _files_in(folder):
        return files
    raise HippoError(f"the embedding model {name} is not downloaded yet; run `hippo ingest`")


def _files_in(folder: Path) -> ModelFiles | None:
    network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
    tokenizer = folder / _TOKENIZER
    if not (network and tokenizer.is_file()):
        return None
    digest = hashlib.sha256(tokenizer.read_bytes())
    size = network.stat().st_size
    with network.open("rb") as weights:
        for start in (0, size // 2, max(size - _SAMPLE_BYTES, 0)):
            weights.seek(start)
            digest.update(weights.read(_SAMPLE_BYTES))
    return ModelFiles(network, tokenizer, digest.hexdigest()[:16])


def _download(name: str, folder: Path) -> None:
    """Copies out of the hub's cache, so that a search needs neither that cache nor its client."""
    from huggingface_hub import hf_hub_download, list_repo_files

    try:
        offered = list_repo_files(name)
        network = next((file for file in _NETWORKS if file in offered), None)
        wanted = [_TOKENIZER, network] if network and _TOKENIZER in offered else []
        fetched = {file: Path(hf_hub_download(name, file)) for file in wanted}
    except Exception as error:  # the client passes on those of its HTTP library
        raise HippoError(
            f"cannot download the embedding model {name} ({one_line(str(error), 160)}); "
            "check embedding_model and the network, then run `hippo ingest`"
        ) from error
    if not fetched:
        raise HippoError(
            f"{name} lacks an ONNX file or {_TOKENIZER}; set embedding_model to one that has "
            "both, such as Xenova/all-MiniLM-L6-v2"
        )
    for file, cached in fetched.items():
        write_atomic(folder / file, cached.read_bytes())
