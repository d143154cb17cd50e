"""Keeps the vectors in step with history and notes, and compares a query with them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from statistics import fmean

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.providers import Check
from hippo_core.storage import Redacted, Scope, Session
from hippo_core.text import count
from hippo_meaning.model_files import ModelFiles, find_model, model_folder
from hippo_meaning.prose import prose_in
from hippo_meaning.settings import MeaningSettings
from hippo_meaning.stored import FOLDER
from hippo_meaning.vectors import Vectors, cache_file, digest, open_vectors
from hippo_recall.meaning import Likeness

_Progress = Callable[[str, int, int], None]

_CHARACTERS_A_SEARCH = 30_000
"""How much new text a search embeds itself: about a second's work."""
_ENOUGH = 0.25
# Models differ in what cosine unrelated texts have, so these show where a query's zero lies.
# Nonsense is nearer to other nonsense than to anything real, which is how it is turned away.
_UNRELATED = [
    Redacted(text)
    for text in (
        "The glacier left a ridge of gravel across the valley.",
        "A bishop moves along the diagonals.",
        "Barley is malted before the mash.",
        "The treaty ended the siege in autumn.",
        "xkq vbnz jjwp qzt",
        "florp snizzle wug",
        "hjkl uiop sdfg",
    )
]


class MeaningSearch:
    """Imports the model's libraries only to embed."""

    def __init__(self, app: Hippo) -> None:
        self._app, self._folder = app, app.home / FOLDER
        self.name = MeaningSettings.of(app).embedding_model or ""

    def scratch_settings(self) -> Mapping[str, object]:
        folder = model_folder(self.name, self._folder / "models")
        if not folder.is_dir():
            raise HippoError(
                f"the embedding model {self.name} is not on this machine; run `hippo ingest`"
            )
        return {"embedding_model": str(folder)}

    def update(self, texts: Sequence[Redacted], progress: _Progress) -> None:
        with self._app.lock("meaning", wait=0):
            files = self._files(fetch=True)
            with self._open(files, wait=30) as vectors:
                wanted = {digest(text): text for text in [*_UNRELATED, *texts]}
                held = vectors.texts().keys()
                vectors.drop_texts(held - wanted.keys())
                missing = [key for key in wanted if key not in held]
                for done, key in enumerate(missing, 1):
                    vectors.offer_text(key, _embed(files, wanted[key]))
                    progress("Embedding notes", done, len(missing))
                # An ingest that met this lock has left its turns to this one.
                while behind := self._behind(vectors):
                    self._embed_sessions(files, vectors, behind, progress)
                vectors.forget(vectors.revisions().keys() - {s.id for s in self._sessions()})

    def compare(self, query: Redacted, texts: Sequence[Redacted], scope: Scope | None) -> Likeness:
        files = self._files()
        from hippo_meaning.encoder import encoder

        with self._open(files, wait=0) as vectors:
            known = self._text_vectors(files, vectors, [*_UNRELATED, *texts])
            turns = vectors.turns(self._within(scope), scope) if scope else {}
            if scope and not vectors.revisions() and self._sessions():
                self._app.warn("history is not embedded yet; run `hippo ingest`")
        cosines = encoder(files).cosines(query, [*known.values(), *turns.values()])
        unrelated = cosines[: len(_UNRELATED)]
        zero = fmean(unrelated)
        alike = [(cosine - zero) / (1 - zero) for cosine in cosines]
        return Likeness(
            turns=dict(zip(turns, alike[len(known) :], strict=True)),
            texts=dict(zip(known, alike, strict=False)),
            enough=max(_ENOUGH, *alike[: len(_UNRELATED)]),
        )

    def examine(self) -> Check:
        try:
            files = self._files()
            from hippo_meaning.encoder import encoder

            encoder(files)
            behind = self._sessions()
            if cache_file(self._folder, files.fingerprint).exists():
                with self._open(files, wait=0) as vectors:
                    behind = self._behind(vectors)
        except HippoError as error:
            return Check("meaning", "warn", str(error))
        if behind:
            waiting = count(len(behind), "session")
            return Check("meaning", "warn", f"{waiting} not embedded yet; run `hippo ingest`")
        return Check("meaning", "ok", f"history is embedded by {self.name}")

    def _files(self, *, fetch: bool = False) -> ModelFiles:
        return find_model(self.name, self._folder / "models", fetch=fetch)

    def _open(self, files: ModelFiles, *, wait: float) -> AbstractContextManager[Vectors]:
        self._app.make_home()
        return open_vectors(cache_file(self._folder, files.fingerprint), wait=wait)

    def _sessions(self) -> Sequence[Session]:
        return self._app.index.sessions()

    def _within(self, scope: Scope) -> list[str]:
        return [session.id for session in self._sessions() if scope.covers(session)]

    def _behind(self, vectors: Vectors) -> list[Session]:
        embedded = vectors.revisions()
        return [s for s in self._sessions() if embedded.get(s.id) != s.revision]

    def _embed_sessions(
        self, files: ModelFiles, vectors: Vectors, sessions: Sequence[Session], progress: _Progress
    ) -> None:
        done, total = 0, sum(session.turns for session in sessions)
        for session in sessions:
            vectors.mark(session, done=False)
            held = vectors.digests(session.id)
            for turn, prose in prose_in(self._app.index.turns(session.id)):
                if held.pop(turn.ordinal, None) != (key := digest(prose)):
                    vector = vectors.turn_vector(key) or _embed(files, prose)
                    vectors.put_turn(turn, key, vector)
                    progress("Embedding turns", min(done + turn.ordinal + 1, total), total)
            done += session.turns
            vectors.drop_turns(session.id, held)
            vectors.mark(session, done=True)

    def _text_vectors(
        self, files: ModelFiles, vectors: Vectors, texts: Sequence[Redacted]
    ) -> dict[Redacted, bytes]:
        held, found, room = vectors.texts(), {}, _CHARACTERS_A_SEARCH
        for text in texts:
            if (key := digest(text)) not in held and room > 0:
                # Even the shortest text costs a run of the model.
                room -= max(len(text), 100)
                held[key] = _embed(files, text)
                vectors.offer_text(key, held[key])
            if key in held:
                found[text] = held[key]
            else:
                self._app.warn("some notes or memories are not embedded yet; run `hippo ingest`")
        return found


def _embed(files: ModelFiles, text: Redacted) -> bytes:
    from hippo_meaning.encoder import encoder

    return encoder(files).embed(text)
