"""The tantivy index: which archived turns hold which terms. It can always be rebuilt."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tantivy import Document, FieldType, Index, IndexWriter, Occur, Query, SchemaBuilder

from hippo_core.storage import Scope
from hippo_core.terms import index_terms
from hippo_local.archive import ORIGINAL, milliseconds, unpack

FOLDER_PREFIX = "search-1-"
"""The number is the format of the fields and the terms; any other is rebuilt."""

_WRITER_HEAP_BYTES = 40_000_000


class SearchIndex:
    """Raises `ValueError` or `OSError` where its files are missing or damaged."""

    def __init__(self, folder: Path | None, *, create: bool = False) -> None:
        """Without a folder, it is a new one in memory."""
        if folder is None:
            self._index = Index(_schema().build())
        elif create:
            folder.mkdir()
            self._index = Index(_schema().build(), str(folder))
        elif folder.name.startswith(FOLDER_PREFIX):
            self._index = _open(folder)
        else:
            raise ValueError("it is missing or in another format")
        self._searcher = self._index.searcher()

    def writer(self) -> IndexWriter:
        return self._index.writer(_WRITER_HEAP_BYTES, 1)

    def fill(self, documents: Iterable[Document]) -> None:
        writer = self.writer()
        for built in documents:
            writer.add_document(built)
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    @property
    def size(self) -> int:
        return self._searcher.num_docs

    def last_id(self) -> int:
        hits = self._searcher.search(Query.all_query(), 1, count=False, order_by_field="id").hits
        return int(hits[0][0]) if hits else 0

    def frequency(self, term: str) -> int:
        return self._searcher.doc_freq("prose", term) + self._searcher.doc_freq("tool", term)

    def search(
        self,
        weights: Mapping[str, float],
        scope: Scope,
        sessions: Sequence[str] | None,
        *,
        prose: bool,
        require: Collection[str],
        limit: int,
    ) -> list[tuple[float, int]]:
        """The score and id of the best turns. `sessions` are those of the scope's project."""
        field = "prose" if prose else "tool"
        words = [(Occur.Must, self._term(field, term)) for term in require]
        for term, weight in weights.items():
            if held := self._searcher.doc_freq(field, term):
                # tantivy multiplies by its own measure of rarity, which the weight replaces.
                rarity = math.log(1 + (self.size - held + 0.5) / (held + 0.5))
                words.append(
                    (Occur.Should, Query.boost_query(self._term(field, term), weight / rarity))
                )
        query = Query.boolean_query(words)
        if limits := self._limits(scope, sessions):
            query = Query.boolean_query([(Occur.Must, query), *limits])
        hits = self._searcher.search(query, limit, count=False).hits
        ids = self._searcher.fast_field_values("id", [address for _, address in hits])
        return [(score, int(id or 0)) for (score, _), id in zip(hits, ids, strict=True)]

    def _limits(self, scope: Scope, sessions: Sequence[str] | None) -> list[tuple[Occur, Query]]:
        wanted = [self._term("agent", scope.agent)] if scope.agent else []
        if sessions is not None:
            wanted.append(Query.term_set_query(self._index.schema, "session", list(sessions)))
        if scope.since or scope.until:
            low, high = (milliseconds(at) if at else None for at in (scope.since, scope.until))
            wanted.append(Query.range_query(self._index.schema, "ts", FieldType.Integer, low, high))
        limits = [(Occur.Must, Query.const_score_query(query, 0)) for query in wanted]
        if scope.not_session:
            limits.append((Occur.MustNot, self._term("session", scope.not_session)))
        return limits

    def _term(self, field: str, value: str) -> Query:
        return Query.term_query(self._index.schema, field, value, index_option="freq")


def document(id: int, role: str, ts: int, terms: str, session: str, agent: str) -> Document:
    built = Document()
    built.add_integer("id", id)
    built.add_integer("ts", ts)
    built.add_text("prose" if role in ("user", "assistant") else "tool", terms)
    built.add_text("session", session)
    built.add_text("agent", agent)
    return built


UNINDEXED = (
    "SELECT turns.id, role, ts, text, session, agent "
    f"FROM turns JOIN sessions ON sessions.id = session WHERE turns.id > ? AND {ORIGINAL}"
)
"""The archive's turns after an id, for `documents_of`."""


def documents_of(rows: Iterable[Any]) -> Iterator[Document]:
    for id, role, ts, text, *place in rows:
        terms = index_terms(unpack(text), prose=role in ("user", "assistant"))
        yield document(id, role, ts, terms, *place)


def _open(folder: Path) -> Index:
    try:
        return Index.open(str(folder))
    except BaseException as error:
        # A file cut short makes Rust panic, and that exception's class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise ValueError("a file is cut short") from None
        raise


def _schema() -> SchemaBuilder:
    schema = SchemaBuilder()
    schema.add_integer_field("id", fast=True)
    schema.add_integer_field("ts", fast=True)
    schema.add_text_field("prose", tokenizer_name="whitespace", index_option="freq")
    schema.add_text_field("tool", tokenizer_name="whitespace", index_option="basic")
    for field in ("session", "agent"):
        schema.add_text_field(field, tokenizer_name="raw", index_option="basic")
    return schema
