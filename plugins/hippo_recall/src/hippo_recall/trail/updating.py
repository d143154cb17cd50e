"""Brings a project's trail up to date with history and with the digests."""

import json
import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection

from hippo_core.app import Hippo
from hippo_core.databases import remove_database
from hippo_core.hookspecs import hippo_digests
from hippo_core.storage import Session
from hippo_core.work import Family, Work, families_of, pull_number, trace, work_of
from hippo_recall.trail import tables
from hippo_recall.trail.exchanges import Exchange, exchanges_of
from hippo_recall.trail.lines import changes_in, sample
from hippo_recall.trail.names import file_term, name_of, named_files, stem_of, subject_words
from hippo_recall.trail.reading import EXCHANGE, REVERSES, SWEEPING
from hippo_recall.trail.standing import repository_stamp
from hippo_recall.trail.tables import AMONG
from hippo_recall.trail.wording import conclusion, request, takes_back

_IN_REQUEST, _IN_ANSWER, _IN_PATH, _AT_MOST = 1.0, 0.65, 0.7, 1.5
_ANSWER_CHARACTERS = 1200
_BATCH = 50


def update_trails(app: Hippo, roots: Collection[Path], *, full: bool = False) -> None:
    """Of the projects in these workspaces, where hooks act, and of any other that has a trail."""
    own: dict[str, list[Session]] = {app.project(root): [] for root in roots}
    wanted = set(own)
    for session in app.index.sessions() if roots or tables.exist(app) else ():
        own.setdefault(session.project or "", []).append(session)
    for project, sessions in own.items():
        is_wanted = project in wanted or any(map(Path(project).is_relative_to, roots))
        if (is_wanted and sessions) or tables.file_of(app, project).exists():
            _update(app, project, sessions, full=full)


def begin_trail(app: Hippo, project: str) -> None:
    """For one who asks for context in a project that has no workspace."""
    if not (app.confined or tables.file_of(app, project).exists()):
        with app.as_warning():
            if sessions := [s for s in app.index.sessions() if s.project == project]:
                _update(app, project, sessions)


def _update(app: Hippo, project: str, sessions: Sequence[Session], *, full: bool = False) -> None:
    file = tables.file_of(app, project)
    with tables.unless_unwritable(app):
        if full or tables.is_damaged(file):
            remove_database(file)
        with tables.writing(app, file) as database:
            catch_up(app, database, project, sessions)


def catch_up(app: Hippo, database: Connection, project: str, sessions: Sequence[Session]) -> None:
    """`sessions` are all of the project's, newest first."""
    tops = [session for session in sessions if session.ended and not session.parent]
    families = {family[0].id: family for family in families_of(app, tops)}
    kept = dict(database.execute("SELECT id, basis FROM sessions"))
    if gone := list(kept.keys() - families.keys()):
        with database:
            database.execute(f"DELETE FROM sessions WHERE id {AMONG}", [json.dumps(gone)])
    # The earlier come first, so that a later one can be seen to remove their lines.
    changed = [f for id, f in reversed(families.items()) if kept.get(id) != _basis(f)]
    stamp = repository_stamp(app, Path(project)) if changed else ""
    pairs = list(zip(changed, work_of(app, [family[0] for family in changed]), strict=True))
    for start in range(0, len(pairs), _BATCH):
        with database:
            for family, work in pairs[start : start + _BATCH]:
                _add_session(app, database, family, work, stamp)


def update_lessons(app: Hippo, ids: Iterable[str]) -> None:
    for session in filter(None, map(app.index.session, ids)):
        if (file := tables.file_of(app, session.project or "")).exists():
            with tables.unless_unwritable(app), tables.writing(app, file) as database, database:
                rows = database.execute("SELECT number FROM sessions WHERE id = ?", [session.id])
                for (number,) in rows.fetchall():
                    database.execute("DELETE FROM items WHERE session = ? AND text > ''", [number])
                    _add_lessons(app, database, number, session)


def _basis(family: Family) -> str:
    return " ".join(f"{member.revision}:{member.turns}" for member in family)


def _add_session(app: Hippo, database: Connection, family: Family, work: Work, stamp: str) -> None:
    session, run = family[0], database.execute
    ended = max(member.ended.timestamp() for member in family if member.ended)
    run("DELETE FROM sessions WHERE id = ?", [session.id])
    row = (session.id, _basis(family), ended, work.landed, stamp)
    number = run("INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0
    labels = ((kind, name, number, path) for kind, name, path in _labels(family, work))
    database.executemany("INSERT OR IGNORE INTO labels VALUES (?, ?, ?, ?)", labels)
    edits = trace(app, family, frozenset(work.files)).edits if work.files else ()
    for exchange in exchanges_of(app.index, session.id, edits):
        _add_exchange(database, number, session, exchange)
    _add_lessons(app, database, number, session)
    changes = changes_in(edits)
    for path, removed in changes.removed.items():
        run(
            f"UPDATE lines SET removed_by = ? WHERE path = ? AND text {AMONG} "
            "AND (SELECT ended FROM sessions WHERE number = lines.session) < ?",
            (number, path, json.dumps(list(removed)), ended),
        )
    lines = ((number, path, text) for path, text in sample(changes))
    database.executemany("INSERT INTO lines VALUES (?, ?, ?, NULL)", lines)


def _labels(family: Family, work: Work) -> Iterator[tuple[str, str, str]]:
    yield from (("member", member.id, "") for member in family)
    yield from (("branch", branch, "") for branch in work.branches or [""])
    yield from (("pull", pull_number(url), url) for url in work.pull_requests)
    for path in work.files:
        yield from (("file", name_of(path), path), ("stem", stem_of(path), path))


def _add_exchange(database: Connection, number: int, session: Session, exchange: Exchange) -> None:
    ask, reply = exchange.first if exchange.is_asked else None, exchange.reply
    answer, files = exchange.answer, sorted(exchange.files)
    weights: dict[str, float] = defaultdict(float)
    own = () if len(files) > SWEEPING else files
    said = conclusion(answer.text, _ANSWER_CHARACTERS) if answer else ""
    for text, weight in (
        (" ".join(request(turn.text) for turn in (ask, reply) if turn), _IN_REQUEST),
        (said, _IN_ANSWER),
        (" ".join(posixpath.splitext(path)[0] for path in own), _IN_PATH),
    ):
        for term in subject_words(text):
            weights[term] = min(weights[term] + weight, _AT_MOST)
    if ask and ask.origin == "human" and takes_back(request(ask.text)):
        weights[REVERSES] = 1
    id = f"{session.id}#{exchange.first.ordinal}"
    turns = (turn and turn.ordinal for turn in (ask, reply, answer))
    row = (number, id, EXCHANGE, *turns, "", len(said))
    _add_item(database, row, files, weights)


def _add_lessons(app: Hippo, database: Connection, number: int, session: Session) -> None:
    for digest in app.plugins.call(hippo_digests, app, session):
        # What a digest says of a session that went on afterwards is no longer how that ended.
        ending = [("outcome", digest.outcome), *(("open", text) for text in digest.open)]
        for id, (kind, text) in zip(digest.ids, ending, strict=False):
            if text and digest.turns >= session.turns:
                _add_item(database, (number, id, kind, None, None, None, text, len(text)), [], {})
        for lesson in digest.lessons:
            ordinal = lesson.quotes[0].ordinal if lesson.quotes else None
            files = list(dict.fromkeys([*lesson.files, *named_files(lesson.text)]))
            weights = Counter(subject_words(lesson.text)) + Counter(set(map(file_term, files)))
            weights.update([REVERSES] if lesson.kind == "reversal" else [])
            row = (
                number,
                lesson.id,
                lesson.kind,
                ordinal,
                None,
                None,
                lesson.text,
                len(lesson.text),
            )
            _add_item(database, row, files, weights)


def _add_item(
    database: Connection, row: tuple[object, ...], files: list[str], weights: Mapping[str, float]
) -> None:
    add = "INSERT INTO items VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    item = database.execute(add, (*row, json.dumps(files))).lastrowid
    add = "INSERT INTO terms SELECT key, ?, value FROM json_each(?)"
    database.execute(add, (item, json.dumps(weights)))
