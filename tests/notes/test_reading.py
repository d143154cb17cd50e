from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo_core.errors import HippoError
from hippo_core.notes import FrontMatter, Note, decode_note, front_matter, link_targets

CLEAN = """\
---
type: policy
status: no
description: Café rules
aliases: [Billing, "007"]
updated: 2026-03-04
review_after: 2026-09-01
sources:
  - src/pay.py # the worker
---
# Payments

Cents.

## Retries

Three.
"""


def keys(lines):
    return front_matter(Note("notes/A.md", f"---\n{lines}\n---\nText"))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r", 2).replace("\n", "\r\n", 2),
        "\n\n" + CLEAN.replace("---\n", "--- \n").rstrip(),
        CLEAN.replace("type: policy", "Type: Policy"),
        CLEAN.replace("type: policy", "metadata:\n  type: policy"),
    ],
)
def test_a_note_reads_the_same_however_it_was_saved(text):
    note = decode_note("notes/pay.md", text.encode())
    assert note.data == text.encode()
    assert front_matter(note) == FrontMatter(
        type="policy",
        status="no",
        description="Café rules",
        aliases=("Billing", "007"),
        updated=date(2026, 3, 4),
        review_after=date(2026, 9, 1),
        sources=("src/pay.py",),
    )
    assert (note.title, note.opening) == ("Payments", "# Payments\n\nCents.")
    assert note.sections() == [("Payments", "Cents."), ("Retries", "Three.")]


@pytest.mark.parametrize("day", ["2026/3/4", "2026-03-04T10:00:00Z", "4 March 2026", "Mar 4, 2026"])
def test_a_date_with_one_meaning_is_read(day):
    assert keys(f"updated: {day}") == FrontMatter(updated=date(2026, 3, 4))


def test_empty_values_are_no_problem():
    assert keys("updated:\nreview_after: null\nsources: ~\naliases: []") == FrontMatter()


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ("type: a\ntitle: a: b", "not valid YAML on line 3"),
        ("- a list", "`key: value`"),
        ("updated: 01/02/2026", "'01/02/2026' is not a clear date"),
        ("review_after: 2026-02-30", "not a clear date"),
        pytest.param("a: " + "x" * 300_000, "over 256 KiB", id="long"),
    ],
)
def test_bad_front_matter_is_a_finding(lines, problem):
    [found] = keys(lines).problems
    assert problem in found


def test_front_matter_that_is_never_closed_is_a_finding():
    [found] = front_matter(Note("notes/A.md", "---\ntype: policy\n# Title\n")).problems
    assert "never closed" in found


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_a_byte_that_is_no_text_is_named_by_its_line(end):
    with pytest.raises(HippoError, match="line 3"):
        decode_note("notes/A.md", b"# A\n\n\xe9t\xe9\n".replace(b"\n", end))


def test_a_heading_in_code_is_no_title_and_ends_no_opening():
    note = Note("notes/Set up.MD", "```sh\n# comment\n## more\n```\nText\n## Later\n")
    assert note.title == "Set up"
    assert note.opening.endswith("```\nText")


def test_a_long_section_is_cut_between_paragraphs_and_loses_nothing():
    paragraphs = [f"Fact {number} is worth keeping." for number in range(200)]
    sections = Note("notes/A.md", "# A\n\n" + "\n\n".join(paragraphs)).sections()
    assert max(len(section.text) for section in sections) < 1500
    assert [line for s in sections for line in s.text.split("\n\n")] == paragraphs


def test_links_lose_their_alias_and_heading_and_code_holds_none():
    text = (
        "[[A]] [[B|b]] [[C#c]] | [[D\\|d]] | [[#own]] `[[E]]`\n~~~\n[[F]]\n```\n~~~\n![[G]] [[A]]"
    )
    assert link_targets(text) == ["A", "B", "C", "D", "G"]


@given(st.lists(st.sampled_from(["---\n", "\r\n", "\n", "a: ", "# ", "```", "[[", "]]", "*", "é"])))
def test_any_text_is_a_note(pieces):
    note = Note("notes/A.md", "".join(pieces))
    assert note.title
    assert len(front_matter(note).problems) <= 1
    assert all(section.text in note.body for section in note.sections())


@pytest.mark.parametrize("prose", ["Fix: it's broken", "`mem` builds", "[Old] a: b", "a: b\n  c"])
def test_a_description_needs_no_quotes(prose):
    found = keys(f"description: {prose}\ntype: policy")
    assert found == FrontMatter(type="policy", description=" ".join(prose.split()))
