"""Markdown that says what was so at some time, and stays as it was written."""

import re

from hippo_core.notes.note import Note

_KINDS = (
    r"change ?logs?|release ?notes?|what'?s ?new|breaking changes|post ?mortems?|retrospectives?"
    r"|(?:migration|upgrade) (?:guides?|notes|plan)|(?:migrating|upgrading|migrate) (?:from|to)"
    r"|decision (?:records?|log)|meeting notes|session log|(?:version|release) history"
)
# These are matched with a space for each hyphen or underscore.
_FOLDER = re.compile(
    rf"(?:.* )?(?:{_KINDS}|adrs?|decisions|rfcs?|proposals)(?:\.d)?|(?:exec |implementation )?plans"
    r"|\.?(?:changesets?|changes|archived?|archives)|releases|news(?:fragments)?|history|blog"
    r"|posts|meetings|incidents|journal|devlog|completed|superseded|versioned docs"
    r"|issues|tickets|investigations|brainstorms|prps|prds|(?:previous|older|old) versions"
)
_FILE = re.compile(
    rf"(?:.*[ .])?(?:{_KINDS})(?:[ .].*)?|(?:adr|rfc|issues?) ?\d+.*|v?\d+\.\d+(?:\.[\dx]+)?"
    r"|(?:changes|history|news|releases|decisions|upgrad(?:e|ing)|migrat(?:ion|ing)|deprecations)"
    r"(?:[ .](?:v?\d.*|[a-z]{2}))?|v?\d[\d.]* (?:to v?\d.*|migration|upgrade)"
    r"|.*\b(?:implementation|execution|test|refactor\w*|rollout|v?\d\S*) (?:plan|log|report|audit)"
)
_OF_ONE_FEATURE = re.compile(
    r"(?:^|/)specs?/[^/]+/(?:design|requirements|tasks|plan|research)\.md$", re.I
)
_DATE = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?:[-_./](?:0[1-9]|1[0-2])|(?:0[1-9]|1[0-2])[0-3]\d)(?!\d)"
)
_TITLE = re.compile(
    rf"(?:{_KINDS})\b|(?:adr|rfc)[ -]?\d|(?:architecture )?decision(?: record)?:"
    r"|.*\b(?:plan|proposal|report|review|audit)\b.*\b20\d\d-\d\d-\d\d",
    re.I,
)
_STATUS = re.compile(
    r"^[-*>#_ ]*status[*_: ]*\s*[*_\"']*"
    r"(?:accepted|superseded|rejected|proposed|implemented|completed?|archived|obsolete)\b",
    re.I | re.M,
)
_PLAN = re.compile(r"\b(?:plan|proposal)\b", re.I)
_DATED = re.compile(r"^[-*>_ ]*(?:date|created|written)[*_:\"' ]+20\d\d-\d\d", re.I | re.M)
_HEADING = re.compile(r"^# +(.*)", re.M)
_OPENING = 600


def is_record_of_the_past(note: Note) -> bool:
    """A changelog, a dated plan, a decision record or the like."""
    *folders, name = (
        re.sub(r"[-_ ]+", " ", part).strip() for part in note.path.casefold().split("/")
    )
    name = name.rpartition(".")[0] or name
    if name in ("claude", "agents", "gemini"):
        return False
    if _DATE.search(note.path) or _FILE.fullmatch(name) or any(map(_FOLDER.fullmatch, folders)):
        return True
    if _OF_ONE_FEATURE.search(note.path):
        return True
    opening = note.text[: note.body_start + _OPENING]
    title = heading[1] if (heading := _HEADING.search(opening)) else ""
    is_dated_plan = _PLAN.search(f"{name} {title}") and _DATED.search(opening)
    return bool(
        is_dated_plan or _TITLE.match(title) or (name != "readme" and _STATUS.search(opening))
    )
