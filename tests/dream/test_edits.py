"""An editor's edits, from a model's reply to the note and back: headings, names, groups, flags."""

import json

import pytest

from support.dreaming import (
    PAYMENTS,
    REJECT,
    REVIEW,
    SAID,
    append,
    cite,
    configure,
    copy_pack,
    dream,
    files,
    prompts,
    proposes,
    replace,
    script,
    share,
    statuses,
    work,
)

LEARNED, RELEASES = "notes/Learned.md", "notes/Releases.md"
SECTIONS = (
    "# Payments\n\nAmounts are cents, and never fractions of them.\n\n"
    "```sh\n# Releases\n```\n\n## Releases\n\n- Tag first.\n\n### Hotfixes\n\nRare.\n"
)
CATCH_ALL = (
    "# Learned\n\n## Releases\n\n- Tag first, and publish only when the tag's build is green.\n\n"
    "### Hotfixes\n\nThey start from the last tag, and never from the default branch.\n\n"
    "## Style\n\n- Tabs.\n"
)


class Nights:
    """Each call is a new session and a dream with this reply."""

    def __init__(self, shop):
        self.shop, self.count = shop, 0

    def __call__(self, *proposals, note=PAYMENTS, rules=()):
        self.count += 1
        work(self.shop, f"s{self.count}", note)
        self.model = script(self.shop, *rules, proposes("consolidate", *proposals, note=note))
        self.report = dream(self.shop, "--pass", "consolidate")
        return statuses(self.report)

    @property
    def details(self):
        return [result["detail"] for result in self.report["results"]]


@pytest.fixture
def night(shop):
    return Nights(shop)


@pytest.fixture
def learned(shop):
    shop.write(LEARNED, CATCH_ALL)
    share(shop, catch_all_note=LEARNED)


def save(shop, text, note=PAYMENTS):
    (shop.project / note).write_bytes(text.encode())


def saved(shop, note=PAYMENTS):
    return (shop.project / note).read_bytes().decode()


def receipt_of(shop, words, note=PAYMENTS):
    line = next(n for n, row in enumerate(saved(shop, note).split("\n"), 1) if words in row)
    return shop.json("why", note, "--line", str(line))[0]["receipt"]


def revert(shop, words, note=PAYMENTS):
    shop.hippo("revert", receipt_of(shop, words, note))


def flag(old, why="It changed.", **fields):
    return replace(old, why, **fields) | {"kind": "flag"}


def create(note=RELEASES, new="", **fields):
    return append(new, note=note, kind="create", **{"description": "How: we release"} | fields)


def rejecting(words):
    return REJECT | {"when": [REVIEW, words]}


def test_a_lesson_ends_its_headings_own_section(shop, night):
    text = "\ufeff" + (SECTIONS + "\nContinued in [[More]].\n").replace("\n", "\r\n")
    save(shop, text)
    night(
        append("- Then publish.", heading="## RELEASES"),
        append("## Fees\n\n- None on refunds.", heading="Fees"),
    )
    assert saved(shop) == text.replace("first.\r\n", "first.\r\n- Then publish.\r\n").replace(
        "Rare.\r\n", "Rare.\r\n\r\n## Fees\r\n\r\n- None on refunds.\r\n"
    )
    assert 'under the new heading "Fees"' in shop.hippo("review").stdout
    revert(shop, "Then publish")
    revert(shop, "None on refunds")
    assert saved(shop) == text


@pytest.mark.parametrize("order", [("One", "Two"), ("Two", "One")])
def test_lessons_share_a_new_heading_which_goes_with_the_last(shop, night, order):
    before = saved(shop).rstrip()
    save(shop, before)
    lessons = (append(f"- {word} day.", heading="Refunds") for word in ("Some", "One", "Two"))
    assert night(*lessons, rules=[rejecting("Some day")]) == ["rejected", "applied", "applied"]
    assert saved(shop) == f"{before}\n\n## Refunds\n\n- One day.\n- Two day.\n"
    revert(shop, order[0])
    assert saved(shop) == f"{before}\n\n## Refunds\n\n- {order[1]} day.\n"
    revert(shop, order[1])
    assert saved(shop) == before
    assert night(append("- One day.", heading="Elsewhere")) == ["refused"]


def test_a_pack_may_give_a_heading_and_hears_of_nothing_else(shop):
    copy_pack(shop, "tips")
    work(shop)
    model = script(shop, proposes("tips", append(heading="Tips"), flag("3 attempts"), create()))
    assert sorted(statuses(dream(shop, "--pass", "tips"))) == ["applied", "refused", "refused"]
    assert saved(shop).endswith("## Tips\n\nRefunds take two days.\n")
    [prompt] = prompts(model, "tips")
    assert not [word for word in ("replace", "flag", "create", "group") if word in prompt]


NAMES = (
    "---\naliases: [charge]\n---\n# Payments\n\nCall `charge` or api.charge(), then charge.\n"
    "Not recharge, charge_all, charge-back, [[charge]] or https://example.org/charge.\n\n"
    "%% hippo:begin facts %%\ncharge\n%% hippo:end facts %%\n"
)


def test_a_name_is_replaced_wherever_it_stands_whole(shop, night):
    save(shop, before := NAMES.replace("\n", "\r\n"))
    rename = replace("charge", "bill", everywhere=True)
    night(replace("Call", "First call"), append("- A charge is final."), rename)
    renamed = before.replace(
        "`charge` or api.charge(), then charge", "`bill` or api.bill(), then bill"
    )
    assert saved(shop) == renamed.replace("Call", "First call") + "\r\n- A bill is final.\r\n"
    [*_, listed] = shop.json("review")
    assert (listed["old"], listed["places"]) == (
        "charge",
        ["replaces charge everywhere (4 places)"],
    )
    shop.hippo("check")

    [lesson] = [row for row in shop.json("why", PAYMENTS) if "final" in row["text"]]
    shop.hippo("revert", lesson["receipt"])
    shop.hippo("revert", listed["id"])
    assert saved(shop) == before.replace("Call", "First call")
    assert night(rename, replace("then charge", "then bill")) == ["refused", "refused"]
    assert all("a person reverted" in detail for detail in night.details)


def test_a_group_lands_and_is_reverted_as_one_or_not_at_all(shop, night):
    before = saved(shop)
    pair = [replace(group="a"), append("- Each waits longer.", heading="Backoff", group="a")]
    for faulty in (replace("absent", group="a"), append(kind="delete", group="a")):
        assert set(night(*pair, faulty)) == {"refused"}
    assert night(*pair, rules=[REJECT]) == ["rejected"]
    assert saved(shop) == before

    assert night(pair[0], append(), pair[1]) == ["applied", "applied"]
    assert receipt_of(shop, "5 attempts") == receipt_of(shop, "waits longer")
    shop.hippo("check")
    revert(shop, "waits longer")
    assert saved(shop) == f"{before}\nRefunds take two days.\n"
    assert night(replace(), pair[1]) == ["refused", "refused"]


def test_a_flag_breaks_no_markdown_and_is_listed_until_someone_answers(shop, night):
    text = (
        "# Payments\n\n| Port | 80 |\n\nRun `make pay all` first. See [the old guide](x.md).\n\n"
        "```\nretries = 3\n```\n"
    )
    save(shop, text)
    shop.write("notes/x.md", "# X\n")
    night(
        flag("| Port | 80 |", "Either 81 | 82,\nnot *80*."),
        flag("Run `make pay"),
        flag("the old"),
        flag("Port | 80", "Again."),
        flag("retries = 3"),
        flag("first.", evidence=cite(quote=None)),
    )
    assert saved(shop) == (
        text.replace("80 |", r"80 *(Doubtful: Either 81 \| 82, not \*80\*.)* |")
        .replace("all`", "all` *(Doubtful: It changed.)*")
        .replace("(x.md)", "(x.md) *(Doubtful: It changed.)*")
    )
    for why, detail in zip(("already", "code block", "quote"), night.details[3:], strict=True):
        assert why in detail
    shop.hippo("check")
    assert f'{PAYMENTS}:3: "Port | 80" is flagged' in shop.hippo("doctor").stdout
    revert(shop, "Port")
    assert f"{PAYMENTS}:3" not in shop.hippo("doctor").stdout
    assert night(flag("80", "In other words.")) == ["refused"]


def test_a_section_moves_to_a_new_note_and_its_lessons_stay_their_own(shop, night, learned):
    save(shop, before := CATCH_ALL.replace("\n", "\r\n"), LEARNED)
    night(append("- Sign the tag.", note=LEARNED, heading="Releases"), note=LEARNED)
    first = receipt_of(shop, "Sign", LEARNED)
    reply = (
        append("- Never on Fridays.", note=LEARNED, heading="Releases"),
        create(heading="releases", new="- Announce it."),
        append("- Bump the version.", note=RELEASES, heading="Releases"),
        replace("Tabs", "Spaces", note=LEARNED),
    )
    assert night(*reply, note=LEARNED) == ["applied"] * 5
    assert saved(shop, LEARNED) == (
        "# Learned\n\n## Releases\n\nSee [[Releases]].\n\n## Style\n\n- Spaces.\n"
    ).replace("\n", "\r\n")
    assert saved(shop, RELEASES).startswith(
        "---\ndescription: 'How: we release'\n---\n# Releases\n\n- Tag first, and publish only "
        "when the tag's build is green.\n- Sign the tag.\n- Never on Fridays.\n- Bump the version."
    )
    shop.hippo("check")
    assert receipt_of(shop, "Sign", RELEASES) == first
    assert "No dream wrote" in shop.hippo("why", RELEASES, "--line", "6").stdout
    for words in ("Sign", "Announce", "Bump"):
        revert(shop, words, RELEASES)
    assert night(append("- Sign the tag.", note=RELEASES), note=RELEASES) == ["refused"]

    revert(shop, "See [[", LEARNED)
    assert not (shop.project / RELEASES).exists()
    for words in ("Fridays", "Spaces"):
        revert(shop, words, LEARNED)
    assert saved(shop, LEARNED) == before
    assert night(create("notes/Shipping.md", heading="Releases"), note=LEARNED) == ["refused"]
    shop.hippo("check")


def test_a_new_notes_first_lesson_is_reverted_alone(shop, night, learned):
    night(create(new="- Announce it."), append("- Sign it.", note=RELEASES), note=LEARNED)
    revert(shop, "Announce", RELEASES)
    assert saved(shop, RELEASES).endswith("---\n# Releases\n\n- Sign it.\n")
    night(create("notes/Fees.md", "- None."), note=LEARNED)
    revert(shop, "None", "notes/Fees.md")
    assert not (shop.project / "notes/Fees.md").exists()
    assert night(append("- Announce it.", note=LEARNED), note=LEARNED) == ["refused"]


def test_code_checks_where_a_note_may_be_started(shop, night, learned):
    shop.write("notes/ops/Rota.md", "# Rota\n")
    before = files(shop.project / "notes")
    assert night(create()) == ["refused"]
    names = ("../X", ".x/Y", "CLAUDE", "ops/agents", "payments", "Ops/New", "rota", "Learned 2")
    names += ("Payments", "Payments.md/X", "a[b]", "NUL", "README", "a\\b", "")
    reply = [create(f"notes/{name}.md") for name in names]
    reply += [create("X.md"), create(description=""), create(heading="Absent")]
    reply += [create(heading="Learned")]
    assert night(*reply, note=LEARNED) == ["refused"] * len(reply)
    assert files(shop.project / "notes") == before


def test_lessons_for_a_note_that_was_not_started_go_to_the_catch_all(shop, night):
    no = REJECT | {"when": [REJECT["when"], '"kind": "create"']}
    lesson = append("- Sign it.", note=RELEASES)
    assert night(create(), lesson, note=LEARNED, rules=[no]) == ["rejected", "applied"]
    assert shop.read(LEARNED).endswith("## Releases\n\n- Sign it.\n")


def test_a_first_lesson_outlives_a_note_that_code_or_a_reviewer_turns_down(shop, night, learned):
    shop.write("notes/ops/Rota.md", "# Rota\n")
    reply = (
        create("../Fees.md", "- None on refunds."),
        append("- Cards cost more.", note="../Fees.md"),
        create("notes/Rota.md", "- Swap on Mondays."),
        create("notes/Style.md", "- Short lines."),
    )
    assert night(*reply, note=LEARNED, rules=[rejecting('"kind": "create"')]).count("applied") == 4
    assert saved(shop, LEARNED) == CATCH_ALL + (
        "- Short lines.\n\n## Fees\n\n- None on refunds.\n- Cards cost more.\n\n"
        "## Rota\n\n- Swap on Mondays.\n"
    )


def test_a_long_reply_loses_no_lesson_but_a_packs_is_cut(shop, night):
    lessons = [append(f"- Rule {number}.") for number in range(30)]
    often = append("- Often said.", evidence=[cite(quote=SAID[:n])[0] for n in range(20, 35)])
    assert night(*lessons, often) == ["applied"] * 31
    copy_pack(shop, "tips")
    work(shop, "s2")
    script(shop, proposes("tips", *lessons))
    details = [result["detail"] for result in dream(shop, "--pass", "tips")["results"]]
    assert details.count("the reply has more than 25 proposals") == 5


def test_verbatim_takes_an_item_and_a_heading_in_words_that_were_said(shop, night):
    configure(shop, reviewers=["verbatim"])
    reply = (
        append("- Refunds take two days.", heading="Never argue"),
        append("- Refunds take two days.", heading="Refunds"),
        flag("cents"),
        replace("Amounts", "Retries", everywhere=True),
    )
    assert night(*reply) == ["rejected", "applied", "rejected", "rejected"]


def test_a_flagged_lesson_is_found_and_takes_its_mark_along(shop, night):
    save(shop, before := saved(shop).rstrip().replace("\n", "\r\n"))
    night(append("- Refunds take two days."), append("- Fees are low."))
    night(flag("two days"))
    lesson, mark, fees = (row["receipt"] for row in shop.json("why", PAYMENTS))
    shop.hippo("revert", lesson)
    shop.hippo("revert", fees)
    assert saved(shop) == before
    assert "nothing to revert" in shop.hippo("revert", mark, code=1).stderr


def test_a_reworded_lesson_is_found_and_names_what_to_revert_first(shop, night):
    before = saved(shop)
    night(append("- Refunds take two days."))
    night(replace("two days.", "two days, as banks are slow."), replace())
    night(replace("banks", "card schemes"))
    ids = [receipt["id"] for receipt in shop.records("receipts")]
    error = shop.hippo("revert", ids[0], code=1).stderr
    assert f"first run `hippo revert {ids[3]}`, then `hippo revert {ids[1]}`. Or add" in error
    shop.hippo("revert", ids[3])
    assert [row["receipt"] for row in shop.json("why", PAYMENTS, "--line", "7")] == ids[:2]
    for id in (ids[1], ids[0], ids[2]):
        shop.hippo("revert", id)
    assert saved(shop) == before


def test_a_moved_section_keeps_its_title_and_its_lessons_dates(shop, night, learned):
    work(shop, "late", LEARNED, start="2026-03-14T10:00:00Z")
    lesson = append("- Fees are 2%.", note=LEARNED, heading="Fees", evidence=cite("late"))
    night(lesson, note=LEARNED)
    assert night(create("notes/Fees.md", heading="Fees"), note=LEARNED) == ["applied"]
    night(replace("2%", "3%", note="notes/Fees.md"), note="notes/Fees.md")
    assert "is older than" in night.details[0]
    revert(shop, "2%", "notes/Fees.md")
    assert saved(shop, "notes/Fees.md").endswith("# Fees\n")
    revert(shop, "See [[", LEARNED)
    assert saved(shop, LEARNED) == CATCH_ALL


def test_of_two_corrections_in_one_reply_the_newer_lands(shop, night):
    work(shop, "late", start="2026-03-14T10:00:00Z")
    reply = (replace(new="4 attempts"), append(), replace(new="5 attempts", evidence=cite("late")))
    assert night(*reply) == ["applied", "applied", "refused"]
    assert "5 attempts" in saved(shop)


EVERY_KIND = (
    append("- Push the tag by hand.", note=LEARNED, heading="Style"),
    replace("tag", "label", note=LEARNED, everywhere=True),
    flag("Tabs.", note=LEARNED),
    append("- One.", note=LEARNED, heading="Tests", group="g"),
    append("- Two.", note=LEARNED, heading="Tests", group="g"),
    create("notes/Fees.md", "- None on refunds."),
    append("- Cards cost more.", note="notes/Fees.md"),
)


def test_every_kind_can_wait_for_a_person(shop, night, learned):
    configure(shop, reviewers=["human"])
    before = files(shop.project / "notes")
    assert night(*EVERY_KIND, note=LEARNED) == ["held"] * 6
    for waiting in shop.json("review"):
        shop.hippo("review", "--approve", waiting["id"])
    assert saved(shop, LEARNED) == CATCH_ALL.replace("tag", "label").replace(
        "Tabs.\n",
        "Tabs. *(Doubtful: It changed.)*\n- Push the label by hand.\n\n"
        "## Tests\n\n- One.\n- Two.\n",
    )
    assert saved(shop, "notes/Fees.md").endswith("- None on refunds.\n- Cards cost more.\n")
    applied = sorted(receipt["id"] for receipt in shop.records("receipts"))

    move = create(heading="Releases", new="- Announce it.", group="g")
    assert night(move, note=LEARNED) == ["held"]
    shop.hippo("review", "--approve", shop.json("review")[0]["id"])
    assert saved(shop, RELEASES).endswith("default branch.\n\n- Announce it.\n")
    shop.hippo("check")
    shop.hippo("revert", applied.pop(1))
    assert "label" not in saved(shop, LEARNED) + saved(shop, RELEASES)
    revert(shop, "Announce", RELEASES)
    for receipt in reversed(applied):
        shop.hippo("revert", receipt)
    assert files(shop.project / "notes") == before


def test_every_kind_survives_in_an_answer_that_a_cap_cut_short(shop, night, learned):
    configure(shop, max_model_calls=2)
    night(*EVERY_KIND, create(heading="Releases"), note=LEARNED)
    assert json.loads(shop.read(".hippo/dream-state.json"))["answers"]
    configure(shop, max_model_calls=50)
    assert statuses(dream(shop, "--pass", "consolidate")) == ["applied"] * 6
    assert len(prompts(night.model, "consolidate")) == 1
    assert "the label's build" in saved(shop, RELEASES)


def test_a_merge_that_doubles_a_groups_or_a_renamed_line_is_found(shop, night):
    night(replace(group="a"), append(group="a"), replace("cents", "pence", everywhere=True))
    text = saved(shop).replace("pence.\n", "pence.\nAmounts are cents.\n")
    save(shop, text.replace("5 attempts.\n", "5 attempts.\nRetries: 3 attempts. Or so.\n"))
    assert shop.hippo("check", code=1).stdout.count("another version of its line") == 2


def test_the_dashboard_shows_a_change_under_its_new_heading(shop, night, dashboard):
    night(append(heading="Refunds"), replace("cents", "pence", everywhere=True))
    page = dashboard().get("/review")
    assert "## Refunds" in page
    assert "Amounts are <del>cents</del><ins>pence</ins>." in page


def test_a_note_that_is_started_without_evidence_rests_on_its_first_lesson(shop, night):
    shop.write(LEARNED, CATCH_ALL)
    lesson = append("- Sign it.", note=RELEASES)
    reply = create(heading="Releases", evidence=[]), lesson, create("notes/Idle.md", evidence=[])
    assert night(*reply, note=LEARNED) == ["applied", "applied", "refused"]
    assert "- Sign it." in shop.read(RELEASES)
