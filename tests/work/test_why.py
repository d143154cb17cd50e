"""`hippo why` on source: who changed a file or wrote a line, on what request, and why."""

import pytest

from support.working import CART, DURING, VOUCHERS, commit, head, replaces, runs, writes

LATER, LATEST = "2026-03-14T11:10:00Z", "2026-03-14T11:50:00Z"
FIVE = CART.replace("retries = 3", "retries = 5")
REASON = "I raised `retries` in cart.py because the gateway drops one call in four."


def why(machine, *arguments, **options):
    machine.hippo("ingest")
    return machine.json("why", *arguments, **options)


def add_vouchers(repo, session="s1", **options):
    transcript = repo.transcript(session, **options).human("Let shoppers redeem vouchers")
    writes(transcript, "src/vouchers.py")
    return transcript.agent("The discount is capped, so that no voucher makes an order free.")


def test_a_change_has_the_request_that_led_to_it(repo):
    session = add_vouchers(repo).human("Checkout keeps timing out at the gateway")
    session.agent("One call in four is dropped. Shall I retry more often?").human("Yes, go on!")
    replaces(session.agent("Let me edit the file."), "src/cart.py", "retries = 3", "retries = 5")
    session.agent(f"All tests pass.\n\n{REASON}")
    commit(repo, {"src/cart.py": FIVE, "src/vouchers.py": VOUCHERS}, "Mend checkout (#7)")

    [row] = why(repo, "src/cart.py")
    assert (row["session"], row["commit"], row["landed"]) == ("s1", head(repo), True)
    assert row["asked"] == "Checkout keeps timing out at the gateway"
    assert (row["agreed_to"], row["why"]) == ("Shall I retry more often?", [REASON])
    shown = repo.hippo("why", "cart.py", "--line", "4", cwd=repo.project / "src").stdout
    for said in ("4: retries = 5", "2026-03-14", f"turn {row['turn']}, landed", "Mend checkout"):
        assert said in shown
    assert "vouchers" not in shown


def test_sessions_come_newest_first_and_say_what_never_landed(repo):
    add_vouchers(repo)
    commit(repo, {"src/vouchers.py": VOUCHERS})
    later = repo.transcript("s2", start=LATER).human("Try rounding down")
    replaces(later, "src/vouchers.py", "round_to_whole_cents", "floor_to_whole_cents")
    rows = why(repo, "src/vouchers.py")
    assert [(r["session"], r["commit"], r["landed"]) for r in rows] == [
        ("s2", None, False),
        ("s1", head(repo), True),
    ]
    assert "1 earlier session" in repo.hippo("why", "src/vouchers.py", "--limit", "1").stdout
    assert why(repo, "src/vouchers.py", "--line", "5")[0]["session"] == "s1"
    repo.write("src/vouchers.py", "\n" + VOUCHERS.replace("round_to", "floor_to"))
    [row] = why(repo, "src/vouchers.py", "--line", "6")
    assert (row["session"], row["commit"]) == ("s2", None)


def test_a_line_is_followed_through_a_squash_a_rename_and_a_formatter(repo):
    repo.git("switch", "-c", "vouchers")
    printed = commit(repo, {"src/vouchers.py": VOUCHERS}, "Try", DURING)
    runs(add_vouchers(repo), "git commit -am Try", printed)
    repo.git("switch", "main")
    commit(repo, {"src/vouchers.py": VOUCHERS}, "Add vouchers (#3)")
    squashed, new = head(repo), "lib/ré ductions.py"
    commit(repo, {"src/vouchers.py": None, new: VOUCHERS}, "Move", LATER)
    wrapped = VOUCHERS.replace("info(", "info(\n        ").replace("'", '"').replace("\n", "\r\n")
    commit(repo, {new: "\ufeff" + wrapped}, "Format", LATEST)

    [row] = why(repo, new, "--line", "5")
    assert (row["session"], row["commit"], row["reformatted"]) == ("s1", squashed, head(repo))
    assert [(r["path"], r["commit"]) for r in why(repo, new)] == [("src/vouchers.py", squashed)]


def test_a_line_that_a_person_wrote_or_changed_is_no_sessions(repo):
    add_vouchers(repo)
    commit(repo, {"src/vouchers.py": VOUCHERS})
    copied = VOUCHERS.splitlines(keepends=True)[2]
    by_hand = VOUCHERS.replace("/ 100", "/ 1000") + "\ndef other():\n" + copied.replace("/", "//")
    commit(repo, {"src/vouchers.py": by_hand}, "Use per mille", LATER)
    for line in ("3", "8"):
        [row] = why(repo, "src/vouchers.py", "--line", line)
        assert (row["session"], row["commit"]) == (None, head(repo))
    assert "No session wrote line 3" in repo.hippo("why", "src/vouchers.py", "--line", "3").stdout
    assert "No session changed src/cart.py" in repo.hippo("why", "src/cart.py").stdout


def test_lines_that_are_alike_are_told_apart(repo):
    first, second = (f"def {n}_of_the_order(order):\n    return None\n" for n in ("tax", "tip"))
    writes(repo.transcript("s1").human("Add tax"), "fees.py", first)
    again = repo.transcript("s2", start="2026-03-14T10:00:00Z").human("Add tips")
    writes(again.read("fees.py", first), "fees.py", first + second)
    commit(repo, {"fees.py": first + second})
    assert [why(repo, "fees.py", "--line", n)[0]["session"] for n in "1234"] == [
        "s1",
        "s1",
        "s2",
        "s2",
    ]


def test_it_works_in_a_worktree_from_outside_and_for_a_deleted_file(repo):
    tree = repo.root / "tree"
    repo.git("worktree", "add", "-b", "vouchers", tree)
    add_vouchers(repo, cwd=tree)
    commit(repo, {"src/vouchers.py": VOUCHERS}, "On a branch", cwd=tree)
    [row] = why(repo, "src/vouchers.py", "--line", "2", cwd=tree)
    assert (row["session"], row["subject"], row["landed"]) == ("s1", "On a branch", False)
    assert why(repo, tree / "src/vouchers.py", cwd=repo.home)[0]["session"] == "s1"

    removing = repo.transcript("s2", start="2026-03-14T10:00:00Z").human("Drop the cart")
    runs(removing, "git rm src/cart.py")
    commit(repo, {"src/cart.py": None}, "Drop it")
    [row] = why(repo, "src/cart.py")
    assert (row["session"], row["deleted"], row["commit"]) == ("s2", True, head(repo))


def test_a_document_shows_its_sessions_and_hides_secrets_and_what_is_forgotten(repo):
    repo.hippo("init")
    line = "Deploy with the token ghp_" + "a1B2" * 9
    writes(repo.transcript("s1").human("Document the deploy"), "README.md", f"# Shop\n{line}\n")
    commit(repo, {"README.md": f"# Shop\n{line}\n"})
    repo.hippo("ingest")
    shown = repo.hippo("why", "README.md", "--line", "2").stdout
    assert "Document the deploy" in shown
    assert "a1B2" not in shown
    repo.hippo("forget", "--session", "s1")
    assert why(repo, "README.md") == []


def test_a_remark_that_leans_on_an_earlier_request_comes_with_it(repo):
    session = add_vouchers(repo).human("Make that the last step")
    replaces(session, "src/cart.py", "subtotal + shipping", "subtotal + shipping - discount")
    [row] = why(repo, "src/cart.py")
    assert (row["asked"], row["after"]) == (
        "Make that the last step",
        "Let shoppers redeem vouchers",
    )


def test_a_digests_lessons_on_the_file_are_shown(repo, install):
    install(
        "reader",
        """
        from hippo_core.sessions import ShownDigest, ShownLesson

        @hookimpl
        def hippo_digests(session):
            capped = ShownLesson("a", "decision", "Cap vouchers.", files=("src/vouchers.py",))
            other = ShownLesson("b", "trap", "Carts are slow.", files=("src/cart.py",))
            return [ShownDigest(session.turns, lessons=(capped, other))]
        """,
    )
    add_vouchers(repo)
    [row] = why(repo, "src/vouchers.py")
    assert [lesson["text"] for lesson in row["lessons"]] == ["Cap vouchers."]


def test_a_session_that_only_committed_a_line_is_not_called_its_writer(repo):
    printed = commit(repo, {"src/cart.py": FIVE}, "Retry more", DURING)
    runs(repo.transcript("s1").human("Commit my change"), "git commit -am 'Retry more'", printed)
    [row] = why(repo, "src/cart.py", "--line", "4")
    assert (row["session"], row["committed_by"]) == (None, "s1")
    assert "committed by session s1" in repo.hippo("why", "src/cart.py").stdout


def test_it_needs_no_repository(machine):
    add_vouchers(machine)
    machine.write("src/vouchers.py", VOUCHERS)
    [row] = why(machine, "src/vouchers.py", "--line", "1")
    assert row["why"] == ["The discount is capped, so that no voucher makes an order free."]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["src/never.py"], "there is no file src/never.py"),
        (["src"], "is a folder"),
        (["src/cart.py", "--line", "6"], "has no line 6"),
        (["logo.png", "--line", "1"], "is not text"),
    ],
)
def test_what_cannot_be_answered_says_so(repo, arguments, error):
    repo.write("logo.png", "\0PNG")
    assert error in repo.hippo("why", *arguments, code=1).stderr
