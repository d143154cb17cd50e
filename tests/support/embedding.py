"""The real embedding model, downloaded once into .tools/ for every test that needs it."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock

from support.machine import REPOSITORY

MODEL = "Xenova/all-MiniLM-L6-v2"
_CACHE = REPOSITORY / ".tools/models"
_REQUIRED = os.environ.get("HIPPO_REQUIRE_AGENTS") == "1"

# Captured before any test clears the environment: what downloading needs, and no token.
HUB_ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name.startswith(("HF_HUB_", "HF_ENDPOINT", "SSL_CERT_"))
    or name.upper().endswith(("_CA_BUNDLE", "_PROXY"))
} | {"HF_HUB_CACHE": str(_CACHE)}

_DOWNLOAD = """
import sys
from huggingface_hub import snapshot_download
print(snapshot_download(sys.argv[1], allow_patterns=["tokenizer.json", "*/model_quantized.onnx"]))
"""
_REACH = "import sys, huggingface_hub; huggingface_hub.list_repo_files(sys.argv[1])"


@cache
def _run(script):
    _CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(_CACHE / "download.lock"):
        return subprocess.run(
            [sys.executable, "-c", script, MODEL],
            env={**HUB_ENVIRONMENT, "HOME": str(_CACHE)},
            capture_output=True,
            text=True,
        )


def _from_hub(script):
    done = _run(script)
    if done.returncode:
        give_up = pytest.fail if _REQUIRED else pytest.skip
        give_up(f"cannot get {MODEL} from the model hub: {done.stderr.strip()[-200:]}")
    return done.stdout.strip()


def model_folder():
    return Path(_from_hub(_DOWNLOAD))


def require_hub():
    model_folder()
    _from_hub(_REACH)
