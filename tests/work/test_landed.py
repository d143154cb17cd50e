"""Whether a session's work reached the default branch."""

import shutil

import pytest

from support.working import (
    AFTER,
    BEFORE,
    CART,
    DURING,
    VOUCHERS,
    begin,
    commit,
    head,
    listed,
    replaces,
    runs,
    work,
    writes,
)

WRAPPED = VOUCHERS.replace("(", "(\n        ").replace(")", ",\n    )").replace("'", '"')


def landed(machine, session="s1"):
    return listed(machine)[session]["landed"]


@pytest.mark.parametrize(
    "files",
    [
        {"src/vouchers.py": VOUCHERS},
        {"lib/réductions.py": VOUCHERS},
        {"src/vouchers.py": "\ufeff" + VOUCHERS.replace("    ", "\t").replace("\n", "\r\n")},
        {"src/vouchers.py": WRAPPED},
        {"src/vouchers.py": VOUCHERS.replace("basket_total", "amount")},
    ],
    ids=["by hand", "renamed", "tabs, BOM and CRLF", "wrapped", "reworked"],
)
def test_work_lands_with_no_further_ingest(repo, files):
    writes(repo.transcript("s1"), "src/vouchers.py", VOUCHERS + "LARGEST_DISCOUNT_PERCENT = 40\n")
    assert work(repo)["landed"] is False
    commit(repo, {"README.md": "# The shop\n"})
    assert landed(repo) is False
    commit(repo, {path: f"{text}LARGEST_DISCOUNT_PERCENT = 40\n" for path, text in files.items()})
    assert landed(repo) is True


def test_work_that_was_removed_again_had_landed(repo):
    writes(repo.transcript("s1"), "src/vouchers.py")
    commit(repo, {"src/vouchers.py": VOUCHERS})
    commit(repo, {"src/vouchers.py": None})
    assert work(repo)["landed"] is True


def test_a_branch_lands_when_it_is_squashed(repo):
    repo.git("switch", "-c", "vouchers")
    printed = commit(repo, {"src/vouchers.py": VOUCHERS}, "Add vouchers", DURING)
    made = head(repo)
    runs(repo.transcript("s1"), "./generate && git commit -am 'Add vouchers'", printed)
    assert work(repo).items() >= {"commits": [made], "landed": False}.items()
    repo.git("switch", "main")
    repo.git("merge", "--squash", "vouchers")
    commit(repo, {}, "Discounts")
    assert landed(repo) is True


def test_a_merged_commit_lands_and_a_reset_takes_it_back(repo):
    repo.git("switch", "-c", "empty")
    runs(repo.transcript("s1"), "git commit --allow-empty -m Go", commit(repo, {}, "Go", DURING))
    repo.git("switch", "main")
    assert work(repo)["landed"] is False
    repo.git("merge", "--no-ff", "empty")
    assert landed(repo) is True
    repo.git("reset", "--hard", "HEAD^")
    assert landed(repo) is False


@pytest.mark.parametrize(
    "message", ["Discounts (#31)", "Discounts\n\n* Add vouchers to the basket\n* Tidy"]
)
def test_a_squash_names_work_whose_commit_is_not_here(repo, message):
    session = repo.transcript("s1")
    runs(session, "git commit -a", "[vouchers 5e6f7a8] Add vouchers to the basket\n 1 file changed")
    runs(session, "gh pr create --fill", "https://github.com/acme/shop/pull/31")
    assert work(repo).items() >= {"commits": ["5e6f7a8"], "landed": None}.items()
    commit(repo, {"README.md": "Discounts\n"}, message)
    assert landed(repo) is True


def test_a_subject_alone_lands_nothing_while_its_files_are_untouched(repo):
    subject = "Address the review comments"
    session = writes(repo.transcript("s1"), "src/vouchers.py")
    runs(session, "git commit -a", f"[vouchers 5e6f7a8] {subject}\n 1 file changed")
    commit(repo, {"README.md": "Discounts\n"}, subject)
    assert work(repo)["landed"] is False
    commit(repo, {"src/vouchers.py": "rewritten = True\n"}, subject)
    assert landed(repo) is True


def test_lines_that_were_there_before_say_nothing(repo):
    own = "rounding_mode = choose_rounding_for(cart.currency)\n"
    writes(repo.transcript("s1"), "src/cart.py", CART + own)
    commit(repo, {"src/cart.py": None, "src/basket.py": CART})
    assert work(repo)["landed"] is False


def test_lines_that_it_read_and_wrote_again_are_not_its_own(repo):
    numbered = "".join(f"{n:6}\t{line}\n" for n, line in enumerate(VOUCHERS.splitlines(), 1))
    own = "rounding_mode = choose_rounding_for(cart.currency)\n"
    session = repo.transcript("s1")
    session.read("src/vouchers.py", numbered)
    writes(session, "src/vouchers.py", VOUCHERS + own)
    commit(repo, {"src/vouchers.py": VOUCHERS})
    assert work(repo)["landed"] is False
    commit(repo, {"src/vouchers.py": VOUCHERS + own})
    assert landed(repo) is True


def test_lines_that_the_session_replaced_say_nothing(repo):
    draft = "".join(f"first_attempt_number_{n} = compute({n})\n" for n in range(40))
    session = writes(repo.transcript("s1"), "src/vouchers.py", draft)
    replaces(session, "src/vouchers.py", draft, VOUCHERS)
    other = writes(repo.transcript("s2"), "src/vouchers.py")
    replaces(other, "src/vouchers.py", VOUCHERS, draft)
    commit(repo, {"src/vouchers.py": VOUCHERS})
    assert (work(repo)["landed"], landed(repo, "s2")) == (True, False)


def test_a_fix_lands_without_the_plan_beside_it(repo):
    plan = "".join(f"Step {n} of the plan is to think about it some more.\n" for n in range(90))
    writes(writes(repo.transcript("s1"), "PLAN.md", plan), "src/vouchers.py")
    commit(repo, {"src/vouchers.py": VOUCHERS})
    assert work(repo)["landed"] is True


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    retries = 3\n", "    retries = 5\n"),
        ("cart.weight_in_grams", "cart.parcel_weight"),
        ("    retries = 3\n", ""),
    ],
    ids=["a short line", "a part of a line", "a removal"],
)
def test_a_small_edit_counts_in_its_own_file(repo, old, new):
    replaces(repo.transcript("s1"), "src/cart.py", old, new)
    commit(repo, {"src/cart.py": f"# Totals\n{CART}", "src/other.py": "    retries = 5\n"})
    assert work(repo)["landed"] is False
    commit(repo, {"src/cart.py": CART.replace(old, new)})
    assert landed(repo) is True


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (f"cd src && cat > vouchers.py <<'EOF'\n{VOUCHERS}EOF", {"src/vouchers.py": VOUCHERS}),
        ("git rm -q src/cart.py", {"src/cart.py": None}),
        ("git mv src/cart.py src/basket.py", {"src/cart.py": None, "src/basket.py": CART}),
        (
            "sed -i 's/shipping/postage/g' src/cart.py",
            {"src/cart.py": CART.replace("shipping", "postage")},
        ),
    ],
)
def test_changes_through_the_shell_land(repo, command, files):
    runs(repo.transcript("s1"), command)
    assert work(repo).items() >= {"files": sorted(files), "landed": False}.items()
    commit(repo, files)
    assert landed(repo) is True


def test_nothing_tells_of_a_session_that_changed_nothing_that_could_land(repo):
    repo.transcript("read").read("src/cart.py", CART)
    writes(repo.transcript("ignored"), "build/vouchers.py")
    runs(writes(repo.transcript("scratch"), "try.py"), "python try.py; rm try.py")
    undone = replaces(repo.transcript("undone"), "src/cart.py", "retries = 3", "retries = 4")
    replaces(undone, "src/cart.py", "retries = 4", "retries = 3")
    repo.hippo("ingest")
    assert [row["landed"] for row in listed(repo).values()] == [None] * 4


def test_an_edit_without_text_has_not_landed_until_its_file_changes(repo):
    repo.transcript("s1").edit("src/cart.py")
    assert work(repo)["landed"] is False
    commit(repo, {"src/cart.py": VOUCHERS})
    assert landed(repo) is None


def test_a_session_that_goes_on_is_judged_again(repo):
    session = repo.transcript("s1").human("Add vouchers.")
    assert work(repo)["landed"] is None
    writes(session, "src/vouchers.py")
    assert work(repo)["landed"] is False


def test_an_older_session_that_arrives_later_finds_its_commits(repo):
    commit(repo, {"src/vouchers.py": VOUCHERS}, at="2026-03-12T09:00:00Z")
    commit(repo, {"src/vouchers.py": None}, at="2026-03-13T09:00:00Z")
    writes(repo.transcript("s1"), "src/vouchers.py")
    assert work(repo)["landed"] is False
    writes(repo.transcript("older", start="2026-03-11T09:00:00Z"), "src/vouchers.py")
    assert work(repo, "older")["landed"] is True
    assert landed(repo) is False


@pytest.mark.parametrize("branch", ["master", "trunk", "live"])
def test_the_default_branch_has_other_names(machine, branch):
    begin(machine, branch)
    writes(machine.transcript("s1"), "src/vouchers.py")
    commit(machine, {"src/vouchers.py": VOUCHERS})
    assert work(machine)["landed"] is True


def test_the_first_branch_is_the_default_when_no_name_tells(machine):
    begin(machine, "start").git("branch", "-m", "live")
    writes(machine.transcript("s1"), "src/vouchers.py")
    machine.git("switch", "-c", "dev")
    commit(machine, {"src/vouchers.py": VOUCHERS})
    assert work(machine)["landed"] is False
    machine.git("branch", "-f", "live")
    assert landed(machine) is True


def test_work_lands_in_any_clone_that_is_still_there(repo):
    repo.transcript("first").human("Look around.")
    repo.hippo("ingest")
    repo.git("clone", repo.project, clone := repo.root / 'the "second": clone')
    writes(repo.transcript("s1", cwd=clone), "src/vouchers.py")
    assert work(repo).items() >= {"project": str(repo.project), "landed": False}.items()
    commit(repo, {"src/vouchers.py": VOUCHERS}, "Add vouchers", DURING, cwd=clone)
    runs(repo.transcript("quiet", cwd=clone), "git commit -qam 'Add vouchers'")
    made = repo.git("rev-parse", "HEAD", cwd=clone).stdout.strip()
    assert work(repo, "quiet").items() >= {"commits": [made], "landed": True}.items()
    assert landed(repo) is True
    shutil.rmtree(clone)
    assert landed(repo) is False


def test_the_branch_that_a_working_copy_was_cloned_on_is_not_the_default(repo):
    repo.git("switch", "-c", "vouchers")
    commit(repo, {"src/vouchers.py": VOUCHERS})
    repo.git("clone", repo.project, clone := repo.root / "clone")
    writes(repo.transcript("s1", cwd=clone), "src/vouchers.py")
    repo.hippo("ingest", cwd=clone)
    assert listed(repo, cwd=clone)["s1"]["landed"] is False


def test_work_is_found_right_after_a_move(repo):
    writes(repo.transcript("s1"), "src/vouchers.py")
    commit(repo, {"src/vouchers.py": VOUCHERS})
    repo.hippo("ingest")
    moved = repo.project.rename(repo.root / "moved")
    assert listed(repo, "--file", "src/vouchers.py", cwd=moved)["s1"]["landed"] is True


def test_another_value_for_the_same_line_is_not_the_sessions(repo):
    replaces(repo.transcript("s1"), "src/cart.py", "retries = 3", "retries = 5")
    commit(repo, {"src/cart.py": CART.replace("retries = 3", "retries = 9")})
    assert work(repo)["landed"] is False


def test_the_remote_names_the_default_branch_and_either_side_may_be_ahead(repo):
    writes(repo.transcript("s1"), "src/vouchers.py")
    start = head(repo)
    commit(repo, {"src/vouchers.py": VOUCHERS})
    repo.git("update-ref", "refs/remotes/origin/live", start)
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/live")
    repo.git("update-ref", "refs/remotes/fork/live", "main")
    assert work(repo)["landed"] is False
    repo.git("branch", "live", "main")
    assert landed(repo) is True
    repo.git("branch", "-f", "live", start)
    assert landed(repo) is False
    repo.git("update-ref", "refs/remotes/origin/live", "main")
    assert landed(repo) is True


def test_a_rewritten_branch_whose_old_commits_are_gone(repo):
    writes(repo.transcript("s1"), "src/vouchers.py")
    commit(repo, {"src/vouchers.py": VOUCHERS})
    assert work(repo)["landed"] is True
    repo.git("checkout", "--orphan", "fresh")
    commit(repo, {"src/vouchers.py": None}, "Start again", BEFORE)
    repo.git("branch", "-M", "main")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now")
    assert landed(repo) is False


def test_a_shallow_clone_cannot_deny_what_it_does_not_have(repo):
    commit(repo, {"src/vouchers.py": VOUCHERS})
    commit(repo, {"src/vouchers.py": None})
    clone = repo.root / "shallow"
    repo.git("clone", "--depth=1", repo.project.as_uri(), clone)
    writes(repo.transcript("s1", cwd=clone), "src/vouchers.py")
    assert work(repo)["landed"] is None
    repo.git("fetch", "--unshallow", cwd=clone)
    assert landed(repo) is True


def test_a_missing_object_hides_only_its_own_file(repo):
    writes(repo.transcript("s1"), "src/vouchers.py")
    writes(repo.transcript("s2"), "data.txt", "a long line that only this file would have\n")
    writes(repo.transcript("s3"), "left.txt", "a long line that nobody ever committed\n")
    commit(repo, {"data.txt": "lost\n", "src/vouchers.py": VOUCHERS})
    blob = repo.git("rev-parse", "HEAD:data.txt").stdout.strip()
    (repo.project / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert [work(repo, id)["landed"] for id in ("s1", "s2", "s3")] == [True, None, False]


def test_a_partial_clone_fetches_nothing(repo):
    commit(repo, {"src/vouchers.py": VOUCHERS})
    commit(repo, {"src/vouchers.py": None})
    server, clone, mark = (repo.root / name for name in ("server.git", "partial", "ran"))
    repo.git("clone", "--bare", "-c", "uploadpack.allowFilter=true", repo.project, server)
    repo.git("clone", "--filter=blob:none", server.as_uri(), clone)
    repo.git("config", "remote.origin.uploadpack", f"echo > {mark}; git-upload-pack", cwd=clone)
    session = writes(repo.transcript("s1", cwd=clone), "src/vouchers.py")
    runs(session, "git commit -a", f"[main {'ab12' * 10}] Go\n 1 file changed")
    assert work(repo)["landed"] is None
    assert not mark.exists()


def test_a_repository_chooses_no_command_and_no_format(repo):
    writes(repo.transcript("s1"), "src/vouchers.py")
    commit(repo, {"src/vouchers.py": VOUCHERS, ".gitattributes": "*.py -diff\n*.md diff=odd\n"})
    commit(repo, {"README.md": "# Vouchers\n"})
    writes(repo.transcript("s2"), "untracked.py", "x = 'a line that was never committed'\n")
    repo.hippo("ingest")
    mark = repo.root / "ran"
    for key in (
        "diff.external",
        "diff.odd.textconv",
        "core.fsmonitor",
        "core.pager",
        "gpg.program",
    ):
        repo.git("config", key, f"echo > {mark};")
    for setting in ("color.ui=always", "diff.noprefix=true", "i18n.logOutputEncoding=UTF-16"):
        repo.git("config", *setting.split("="))
    rows = listed(repo, env={"GIT_DIR": str(repo.root / "elsewhere")})
    assert (rows["s1"]["landed"], rows["s2"]["landed"]) == (True, False)
    assert not mark.exists()


@pytest.mark.parametrize("has_repository", [True, False])
def test_with_no_commit_or_no_repository_there_are_still_files(machine, has_repository):
    if has_repository:
        machine.git("init", "-b", "main")
    writes(machine.transcript("s1"), "src/vouchers.py")
    assert work(machine).items() >= {"files": ["src/vouchers.py"], "landed": None}.items()
    if has_repository:
        commit(machine, {"src/vouchers.py": VOUCHERS}, at=AFTER)
        assert landed(machine) is True


def test_without_git_it_says_so(repo):
    writes(repo.transcript("s1"), "src/vouchers.py")
    repo.hippo("ingest")
    (repo.root / "system/git").unlink()
    assert "git is not on the PATH" in repo.hippo("sessions", "--json").stderr
    (row,) = repo.json("sessions")
    assert (row["files"], row["landed"]) == (["src/vouchers.py"], None)
