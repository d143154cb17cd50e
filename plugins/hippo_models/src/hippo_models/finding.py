"""Looks on the disk for models that `hippo setup` can offer."""

import shutil
from collections.abc import Iterator
from contextlib import suppress

from hippo_agent_kit.folders import agent_folder
from hippo_core.models import ModelAuthError, ModelBackend, ModelUnavailableError
from hippo_core.providers import FoundModel


def logged_in(backend: ModelBackend, program: str, company: str) -> Iterator[FoundModel]:
    terms = f"sends redacted sessions and notes to {company}, and uses up your plan's allowance"
    with suppress(ModelUnavailableError):
        try:
            yield FoundModel(backend.account(), terms)
        except ModelAuthError as error:
            yield FoundModel(program, terms, obstacle=str(error))


def ollama_models() -> Iterator[FoundModel]:
    if not shutil.which("ollama"):
        return
    library = agent_folder("OLLAMA_MODELS", "~/.ollama/models") / "manifests"
    for manifest in sorted(library.glob("registry.ollama.ai/library/*/*")):
        name = f"{manifest.parent.name}:{manifest.name}"
        # A model that runs in the cloud has no layer of weights.
        with suppress(OSError):
            layers = manifest.read_bytes()
            if b".image.model" in layers and "embed" not in name:
                yield FoundModel(
                    f"{name} in Ollama",
                    "runs on this machine at no charge; set `context_window` to Ollama's",
                    {"base_url": "http://localhost:11434/v1", "model": name},
                )
