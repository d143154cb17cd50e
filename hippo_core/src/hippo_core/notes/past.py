"""Markdown that says what was so at some time, and stays as it was written."""

import re

from hippo_core.notes.note import Note

# The patterns are compiled on use, since every search imports this and needs none of them.
_KINDS = (
    r"change ?logs?|release ?notes?|what'?s ?new|breaking changes|post ?mortems?|retrospectives?"
    r"|(?:migration|upgrade) (?:guides?|notes|plan)|(?:migrating|upgrading|migrate) (?:from|to)"
    r"|decision (?:records?|log)|meeting notes|session log|(?:version|release) history"
)
# These are matched with a space for each hyphen or underscore.
_FOLDER = (
    rf"(?:.* )?(?:{_KINDS}|adrs?|decisions|rfcs?|proposals)(?:\.d)?|(?:exec |implementation )?plans"
    r"|\.?(?:changesets?|changes|archived?|archives)|releases|news(?:fragments)?|history|blog"
    r"|posts|meetings|incidents|journal|devlog|completed|superseded|versioned docs"
    r"|issues|tickets|investigations|brainstorms|prps|prds|(?:previous|older|old) versions"
)
_FILE = (
    rf"(?:.*[ .])?(?:{_KINDS})(?:[ .].*)?|(?:adr|rfc|issues?) ?\d+.*|v?\d+\.\d+(?:\.[\dx]+)?"
    r"|(?:changes|history|news|releases|decisions|upgrad(?:e|ing)|migrat(?:ion|ing)|deprecations)"
    r"(?:[ .](?:v?\d.*|[a-z]{2}))?|v?\d[\d.]* (?:to v?\d.*|migration|upgrade)"
    r"|.*\b(?:implementation|execution|test|refactor\w*|rollout|v?\d\S*) (?:plan|log|report|audit)"
)
_OF_ONE_FEATURE = r"(?i)(?:^|/)specs?/[^/]+/(?:design|requirements|tasks|plan|research)\.md$"
_DATE = r"(?<!\d)(?:19|20)\d\d(?:[-_./](?:0[1-9]|1[0-2])|(?:0[1-9]|1[0-2])[0-3]\d)(?!\d)"
_TITLE = (
    rf"(?i)(?:{_KINDS})\b|(?:adr|rfc)[ -]?\d|(?:architecture )?decision(?: record)?:"
    r"|.*\b(?:plan|proposal|report|review|audit)\b.*\b20\d\d-\d\d-\d\d"
)
_STATUS = (
    r"(?im)^[-*>#_ ]*status[*_: ]*\s*[*_\"']*"
    r"(?:accepted|superseded|rejected|proposed|implemented|completed?|archived|obsolete)\b"
)
_PLAN = r"(?i)\b(?:plan|proposal)\b"
_DATED = r"(?im)^[-*>_ ]*(?:date|created|written)[*_:\"' ]+20\d\d-\d\d"
_HEADING = r"(?m)^# +(.*)"
_OPENING = 600


def is_record_of_the_past(note: Note) -> bool:
    """A changelog, a dated plan, a decision record or the like."""
    *folders, name = (
        re.sub(r"[-_ ]+", " ", part).strip() for part in note.path.casefold().split("/")
    )
    name = name.rpartition(".")[0] or name
    if name in ("claude", "agents", "gemini"):
        return False
    if (
        re.search(_DATE, note.path)
        or re.fullmatch(_FILE, name)
        or any(map(re.compile(_FOLDER).fullmatch, folders))
    ):
        return True
    if re.search(_OF_ONE_FEATURE, note.path):
        return True
    opening = note.text[: note.body_start + _OPENING]
    title = heading[1] if (heading := re.search(_HEADING, opening)) else ""
    is_dated_plan = re.search(_PLAN, f"{name} {title}") and re.search(_DATED, opening)
    return bool(
        is_dated_plan
        or re.match(_TITLE, title)
        or (name != "readme" and re.search(_STATUS, opening))
    )
