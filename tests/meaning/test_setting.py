"""Turning the search by meaning on, and what it costs when it is not used."""

import json
import sys

from hippo_core.app import Hippo
from hippo_recall.recall import recall
from support.embedding import HUB_ENVIRONMENT, MODEL, require_hub

LIBRARIES = {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}


def modules(machine, *args):
    payload = {"session_id": "s1", "cwd": str(machine.project), "prompt": "puppy chewed sofa"}
    ran = machine.hippo(*args, stdin=json.dumps(payload), env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "hippo_cli.main" in loaded
    return loaded


def doctor_row(machine):
    return next((r for r in machine.json("doctor", code=None) if r["check"] == "meaning"), None)


def test_a_named_model_is_downloaded_by_ingest_and_only_once(history):
    require_hub()
    history.hippo("ingest")
    history.hippo("config", "set", "embedding_model", MODEL)
    ran = history.hippo("recall", "puppy", env=HUB_ENVIRONMENT)
    assert "session pets" in ran.stdout
    assert ran.stderr.count("is not downloaded yet; run `hippo ingest`") == 1
    assert doctor_row(history)["status"] == "warn"
    history.hippo("ingest", env=HUB_ENVIRONMENT)
    assert [file.name for file in history.hippo_home.rglob("*.onnx")] == ["model_quantized.onnx"]
    assert doctor_row(history)["status"] == "ok"
    assert not modules(history, "ingest") & LIBRARIES
    assert modules(history, "recall", "dog") & LIBRARIES == LIBRARIES - {"huggingface_hub"}


def test_off_it_loads_nothing(history):
    for args in (["ingest"], ["recall", "puppy"]):
        loaded = modules(history, *args)
        assert not loaded & {*LIBRARIES, "hippo_meaning.search", "hippo_core.search.embedded"}
    assert doctor_row(history) is None
    assert not (history.hippo_home / "meaning").exists()


def test_hooks_and_context_never_load_it(embedded):
    for args in (["hook", "session-start"], ["hook", "prompt"], ["context", "--task", "puppy"]):
        assert not modules(embedded, *args) & {*LIBRARIES, "hippo_meaning.search"}


def test_without_a_usable_model_words_still_work(history, monkeypatch):
    history.hippo("ingest")
    history.write("broken/model.onnx", "not a model")
    history.write("broken/tokenizer.json", "{}")

    def warning(model):
        history.hippo("config", "set", "embedding_model", model)
        warnings = []
        assert recall(Hippo(warn=warnings.append), "puppy").hits[0].turn.session == "pets"
        [line] = warnings
        return line

    assert "nor a folder's full path" in warning("./model")
    assert "does not hold tokenizer.json" in warning(history.home)
    assert "cannot use the embedding model" in warning(history.project / "broken")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "hippo-brain[meaning]" in warning(MODEL)
