"""Commits, remotes and pull requests in what commands print."""

import pytest

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_core.work import work_of
from support.working import DURING, VOUCHERS, commit, head, runs, work

PULL = "https://github.com/acme/shop/pull/31"
MERGE = "https://gitlab.example.org/acme/web/shop/-/merge_requests/31"
HINT = "remote: Create a pull request for 'x' on GitHub by visiting:\nremote:      "
MADE = "[main 5e6f7a8] Add vouchers\n 1 file changed, 5 insertions(+)"


def told(machine):
    app = Hippo()
    ingest(app)
    return work_of(app, [app.index.session("s1")])[0]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git add -A && git commit -m \"$(cat <<'EOF'\nIt's done\nEOF\n)\"", MADE),
        ("git -C src -c user.name=Dev commit --amend", MADE.replace("\n", "\n Date: Sat\n")),
        ("HUSKY=0 timeout 60 /usr/bin/git cherry-pick 1234abc", MADE),
        ("bash -lc 'git revert HEAD'", MADE),
        ("git commit -a", "[INFO 20260314] hooks\n[main (Root-Commit) 5e6f7a8] Anfang"),
        ("git commit -a", "[HEAD détachée 5e6f7a8] Début\r\n"),
        ("git commit -a", "\x1b[32m[main\x1b[m \x1b[33m5e6f7a8\x1b[m] Add vouchers"),
        (
            "git commit -qm 'Add vouchers' && git log --oneline -2",
            "5e6f7a8 Add vouchers\n9a9a9a9 Open up",
        ),
    ],
)
def test_a_commit_is_found(machine, command, output):
    runs(machine.transcript("s1"), command, output)
    assert told(machine).commits == ("5e6f7a8",)


def test_a_commit_counts_although_the_push_after_it_failed(machine):
    runs(machine.transcript("s1"), "git commit -a && git push", f"{MADE}\nrejected", failed=True)
    assert told(machine).commits == ("5e6f7a8",)


def test_a_commit_that_ends_after_its_call_is_found(machine):
    session = runs(machine.transcript("s1"), "git commit -a", "running in the background")
    session.tool("TaskOutput", {"task_id": "b1"}, f"[lint 1a2b3c4] fine\n{MADE}")
    assert told(machine).commits == ("5e6f7a8",)


@pytest.mark.parametrize(
    "command",
    [
        "cat commit.log",
        "git log --grep commit",
        "grep -r 'git commit' docs; echo gh pr create",
        "cat <<EOF\ngit commit -a\ngh pr create\nEOF",
        "gh pr list",
        "gh pr view 31",
    ],
)
def test_what_only_shows_such_lines_is_no_work(machine, command):
    runs(machine.transcript("s1"), command, f"{MADE}\n{PULL}\nurl:\t{PULL}")
    found = told(machine)
    assert (found.commits, found.pull_requests) == ((), ())


def test_a_quiet_commit_is_found_in_the_repository(repo):
    repo.git("switch", "-c", "vouchers")
    commit(repo, {"README.md": "Someone else\n"}, "Say who", DURING)
    commit(repo, {"src/vouchers.py": VOUCHERS}, "Add vouchers", DURING)
    runs(repo.transcript("s1"), "git commit -q -F - <<'EOF'\nAdd vouchers\n\nAt last.\nEOF")
    assert work(repo).items() >= {"commits": [head(repo)], "landed": False}.items()


def test_a_commit_in_another_repository_is_left_out(repo):
    runs(repo.transcript("s1"), "cd ../website && git commit -a", MADE)
    assert work(repo).items() >= {"commits": [], "landed": None}.items()


@pytest.mark.parametrize(
    ("command", "output", "urls"),
    [
        ("gh pr create --fill", f"Warning: 1 uncommitted change\n{PULL}\n", [PULL]),
        ("gh pr comment --body 'See pull/7'", f"{PULL}#issuecomment-88", [PULL]),
        ("gh pr view", f"title:\tVouchers\nurl:\t{PULL}\n--\nFollows\n{PULL}9", [PULL]),
        ("gh pr view --json url,body", f'{{"body":"After {PULL}9","url":"{PULL}"}}', [PULL]),
        (f"gh pr checkout {PULL}/files", "Switched", [PULL]),
        ("gh pr merge --squash 31", f"Merged; see {PULL} and {PULL}9", [PULL]),
        ("glab mr create --fill", f"!31 Vouchers (vouchers)\n {MERGE}\n", [MERGE]),
        ("git push", f"remote: View merge request for x:\nremote:   {MERGE}", [MERGE]),
        ("git push -u origin 31", f"{HINT}https://github.com/acme/shop/pull/new/31", []),
    ],
)
def test_pull_requests(machine, command, output, urls):
    runs(machine.transcript("s1"), command, output)
    assert list(told(machine).pull_requests) == urls


def test_a_pull_request_from_a_tool(machine):
    answer = f'{{"url":"https://api.github.com/repos/acme/shop/pulls/31","html_url":"{PULL}"}}'
    session = machine.transcript("s1").tool("mcp__github__create_pull_request", {}, answer)
    session.tool("mcp__github__list_pull_requests", {}, f'[{{"html_url":"{PULL}9"}}]')
    assert told(machine).pull_requests == (PULL,)


def test_a_remote_has_no_login_and_is_this_folders(machine):
    session = machine.transcript("s1")
    runs(session, "git push", "To https://dev:hunter2hunter2@example.org/acme/shop.git\n")
    runs(session, "git -C ../website push", "To example.org:acme/website.git\n")
    told(machine)
    remotes = [
        found.target for _, found in Hippo().index.mentions("s1") if found.action == "remote"
    ]
    assert remotes == ["https://example.org/acme/shop.git"]
