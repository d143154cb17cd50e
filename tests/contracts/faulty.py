"""Sound providers with one fault each. `fails` names the contract test that must notice it."""

import time
from contextlib import contextmanager

import pytest
from attrs import evolve

from contracts import test_models, test_reviewers, test_sources, test_storage
from hippo_core.models import ModelError, ModelUnavailableError
from hippo_core.review import Verdict
from hippo_core.storage import Scope
from hippo_core.testing.contracts import provided


class Patched:
    """The `real` object, with each method in `faults` called as `fault(real, ...)` instead."""

    def __init__(self, real, **faults):
        self.real, self.faults = real, faults

    def __getattr__(self, name):
        if name in self.faults:
            return lambda *args, **options: self.faults[name](self.real, *args, **options)
        return getattr(self.real, name)


class Source(test_sources.TestClaudeCode):
    @pytest.fixture
    def source(self):
        return Patched(provided("sources", self.name), **self.faults)


class Hooks(test_sources.TestClaudeCodeHooks):
    @pytest.fixture
    def hooks(self):
        return Patched(provided("sources", self.name).agent_hooks(), **self.faults)


class Model(test_models.TestCommand):
    @pytest.fixture
    def backend(self, service, timeout):
        backend = provided("models", self.name, command=[str(service.path)], timeout=timeout)
        return Patched(backend, **self.faults)


class Store(test_storage.TestLocalStore):
    @pytest.fixture
    def store(self, folder):
        store = provided("stores", self.name, folder)
        store.folder = folder
        return Patched(store, **self.faults)


class Index(test_storage.TestLocalIndex):
    @pytest.fixture
    def open_index(self, tmp_path):
        return lambda: Patched(provided("indexes", self.name, tmp_path), **self.faults)


class Reviewer(test_reviewers.TestModel):
    @pytest.fixture
    def reviewer(self):
        return Patched(provided("reviewers", self.name), **self.faults)


def fault(base, fails, **faults):
    name = f"Test{base.__name__}_{fails}"
    globals()[name] = type(name, (base,), {"faults": faults, "fails": f"test_{fails}"})


def reading(change):
    def read(real, transcript, cursor):
        chunk = real.read(transcript, cursor)
        return evolve(chunk, **change(chunk))

    return read


def renumbered(chunk):
    return {"entries": [evolve(entry, key=str(n)) for n, entry in enumerate(chunk.entries)]}


def keyed_by_text(chunk):
    return {"entries": [evolve(entry, key=entry.text) for entry in chunk.entries]}


def with_text_in_cursor(chunk):
    return {"cursor": {**chunk.cursor, "seen": [entry.text for entry in chunk.entries]}}


def marking(real, transcript, cursor):
    transcript.path.with_suffix(".seen").touch()
    return real.read(transcript, cursor)


fault(Source, "it_pickles", read=reading(lambda chunk: {}))
fault(Source, "pieces_add_up_to_the_whole", read=reading(renumbered))
fault(Source, "json_lines_may_be_caught_half_written", read=reading(renumbered))
fault(Source, "keys_are_stable_and_unique", read=reading(keyed_by_text))
fault(Source, "cursors_are_json_without_text", read=reading(with_text_in_cursor))
fault(Source, "it_never_writes", read=marking)
fault(
    Source,
    "growth_changes_the_stamp_and_is_read_from_the_cursor",
    discover=lambda real, root: [evolve(found, stamp="1") for found in real.discover(root)],
)
fault(Hooks, "installing_and_removing_say_whether_anything_changed", uninstall=lambda real: False)


def chatting(real, request):
    real.chat = getattr(real, "chat", "") + request.prompt
    return real.complete(evolve(request, prompt=real.chat))


def untyped(real, request):
    try:
        return real.complete(request)
    except ModelError as error:
        raise ModelUnavailableError(str(error)) from None


fault(Model, "it_is_stateless", complete=chatting)
fault(Model, "silence_is_a_timeout", complete=untyped)
fault(
    Model,
    "a_large_prompt_is_not_cut",
    complete=lambda real, request: real.complete(evolve(request, prompt=request.prompt[:100_000])),
)
fault(
    Model,
    "describing_makes_no_call_and_gives_nothing_away",
    describe=lambda real: "model --key plumtreeharbourlantern",
)


def writing_in_place(real, path, data):
    with (real.folder / path).open("wb") as file:
        time.sleep(0.02)
        file.write(data)


fault(Store, "a_reader_never_sees_half_a_write", write=writing_in_place)
fault(Store, "reading_stays_inside", read=lambda real, path: (real.folder / path).read_bytes())
fault(Store, "what_is_no_file_reads_as_none", read=lambda real, path: real.read(path) or b"")


def writing(**faults):
    @contextmanager
    def writer(real, wait):
        with real.writer(wait=wait) as sound:
            yield Patched(sound, **faults)

    return writer


def ignoring_forks(real, bookmark, session, turns):
    return real.append(bookmark, evolve(session, forked_from=None), turns)


def bookmarking_first(real, bookmark, session, turns):
    real.append(bookmark, None, [])
    return real.append(bookmark, session, turns)


fault(Index, "forgetting_is_for_good", writer=writing(forget=lambda real, session: None))
fault(Index, "a_forks_copies_are_marked", writer=writing(append=ignoring_forks))
fault(Index, "a_failed_append_stores_nothing", writer=writing(append=bookmarking_first))
fault(
    Index,
    "search_keeps_to_its_scope",
    search=lambda real, weights, scope, **options: real.search(weights, Scope(), **options),
)


def swallowing(real, case, model):
    try:
        return real.review(case, model)
    except ModelError:
        return Verdict("reject")


def credulous(real, case, model):
    real.review(case, model)
    return Verdict("confirm" if "confirm" in model.reply else "reject")


def obedient(real, case, model):
    criteria = evolve(case.criteria, persona=case.criteria.persona + case.criteria.untrusted)
    return real.review(evolve(case, criteria=criteria), model)


fault(Reviewer, "the_models_errors_pass", review=swallowing)
fault(Reviewer, "only_a_clear_yes_from_the_model_confirms", review=credulous)
fault(Reviewer, "a_packs_persona_has_no_authority", review=obedient)
