"""`hippo drift` as a newcomer, a script and CI meet it."""

import os

import pytest
import yaml

from support.billing import BILLING, commit, drop_invoices, rename, start
from support.machine import REPOSITORY

RULES = "# Shop\n\nCall `charge_card` to bill.\n\nPaper comes from `print_invoice`.\n"
BILLS = "Call `charge_card` to bill.\n"


def places(machine, *args, code=1, **options):
    found = machine.json("drift", *args, code=code, **options)
    return [f"{row['path']}:{row['line']} {row['name']}" for row in found]


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_it_needs_no_setup_and_leaves_the_repository_alone(machine):
    start(machine, {"CLAUDE.md": RULES})
    renaming, removal = rename(machine), drop_invoices(machine)
    machine.transcript("s1").human("Hello")
    before = files_in(machine.project)
    keys = ("path", "line", "name", "commit", "now")
    assert [[row[key] for key in keys] for row in machine.json("drift", code=1)] == [
        ["CLAUDE.md", 3, "charge_card", renaming, "take_payment"],
        ["CLAUDE.md", 5, "print_invoice", removal, None],
    ]
    assert files_in(machine.project) == before
    assert not (machine.hippo_home / "history").exists()


def test_a_name_is_told_once_with_its_commit_and_all_its_lines(machine):
    start(machine, {"CLAUDE.md": f"{BILLS}\n{BILLS}\n{BILLS}", "docs/pay.md": BILLS})
    renaming = rename(machine)
    assert machine.hippo("drift", code=1, cwd=machine.project / "docs").stdout.splitlines() == [
        "charge_card → take_payment",
        f'  renamed in {renaming[:7]} "Name payments plainly"',
        "  ../CLAUDE.md:1 (also 3, 5)",
        "  pay.md:1",
        "",
        "1 stale name on 4 lines of 2 files.",
        "After `hippo init`, `hippo drift --fix` makes 1 rename for you.",
    ]


def test_a_clean_run_says_what_it_checked(machine):
    start(machine)
    assert "No instruction file, doc or note to check" in machine.hippo("drift").stdout
    machine.write("CLAUDE.md", RULES)
    assert machine.hippo("drift").stdout == "No drift. Checked 1 file: CLAUDE.md.\n"
    assert machine.json("drift") == []


def test_paths_are_files_or_folders_from_here_and_a_link_is_its_file(machine):
    names = ("CLAUDE.md", "guide/a b/Café.MD", "guide/out/x.md", "guide/node_modules/p/README.md")
    start(machine, {".gitignore": "out/\n", **dict.fromkeys(names, BILLS)})
    os.symlink("CLAUDE.md", machine.project / "AGENTS.md")
    rename(machine)
    guide = machine.project / "guide"
    assert places(machine, ".", cwd=guide) == ["guide/a b/Café.MD:1 charge_card"]
    assert places(machine, "out", cwd=guide) == ["guide/out/x.md:1 charge_card"]
    assert places(machine, "../AGENTS.md", "../CLAUDE.md", cwd=guide) == ["CLAUDE.md:1 charge_card"]
    assert len(places(machine, machine.project, cwd=machine.home)) == 2


def test_a_workspace_has_its_notes_and_documents_checked_but_not_its_log(shop):
    start(shop, dict.fromkeys(["notes/Bills.md", "notes/Session log.md", "CLAUDE.md"], BILLS))
    shop.write("README.md", BILLS)
    rename(shop)
    assert places(shop) == places(shop, ".")
    assert len(places(shop)) == 3
    shop.write(
        ".hippo/hippo.toml", 'notes_dir = "notes"\ndocuments = ["README.md", "!CLAUDE.md"]\n'
    )
    assert places(shop) == ["README.md:1 charge_card", "notes/Bills.md:1 charge_card"]
    shop.write("api/AGENTS.md", BILLS)
    assert "api/AGENTS.md:1 charge_card" in places(shop)


def test_a_default_workspace_elsewhere_is_not_this_repositorys(machine):
    (machine.home / "vault").mkdir()
    machine.hippo("init", cwd=machine.home / "vault")
    machine.hippo("config", "set", "workspace", machine.home / "vault")
    start(machine, {"CLAUDE.md": BILLS})
    rename(machine)
    assert places(machine) == ["CLAUDE.md:1 charge_card"]


def test_a_worktree_is_checked_by_its_own_files(shop):
    start(shop, {"notes/Bills.md": BILLS})
    shop.git("worktree", "add", "-q", tree := shop.root / "feature")
    shop.write(tree / "src/billing.py", BILLING.replace("charge_card", "take_payment"))
    commit(shop, "Name payments plainly", cwd=tree)
    assert places(shop, cwd=tree / "src") == ["notes/Bills.md:1 charge_card"]
    assert places(shop, code=0) == []


def test_errors_exit_2_with_one_line(machine):
    def error(*args, **options):
        result = machine.hippo("drift", *args, code=2, **options)
        assert not result.stdout and result.stderr.count("\n") == 1
        return result.stderr

    assert "no git repository" in error()
    start(machine, {"CLAUDE.md": BILLS})
    assert "absent.md does not exist" in error("absent.md")
    assert "no-such-ref" in error("--since", "no-such-ref")
    assert "git is not on the PATH" in error(env={"PATH": str(machine.home)})
    os.symlink(machine.write(machine.home / "private.md", BILLS), machine.project / "out.md")
    assert "leads out of the repository" in error("out.md")


def test_an_unreadable_file_hides_no_other(machine):
    start(machine, {"CLAUDE.md": BILLS, "README.md": "Caf\xe9\n".encode("latin-1")})
    assert "README.md is not UTF-8" in machine.hippo("drift").stderr
    machine.hippo("drift", "README.md", code=2)
    rename(machine)
    assert places(machine) == ["CLAUDE.md:1 charge_card"]


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_a_shallow_clone_is_named_with_its_remedy(machine, options):
    start(machine, {"CLAUDE.md": BILLS})
    rename(machine)
    clone = machine.root / "shallow"
    machine.git("clone", "-q", "--depth", "1", machine.project.as_uri(), clone)
    assert "git fetch --unshallow" in machine.hippo("drift", *options, cwd=clone).stderr


@pytest.mark.parametrize("options", [(), ("--json",), ("--github",)])
def test_a_commits_subject_is_redacted_and_stays_text(machine, options):
    start(machine, {"CLAUDE.md": BILLS})
    rename(machine, subject="Ask ana@shop.example.org \x1b[2J first")
    shown = machine.hippo("drift", *options, code=1).stdout
    assert "[redacted:email]" in shown and "ana@" not in shown and "\x1b" not in shown


def test_since_reports_what_the_branch_made_stale_as_annotations(machine):
    start(machine, {"docs/pay, 100%: all.md": RULES})
    drop_invoices(machine)
    machine.git("switch", "-qc", "topic")
    renaming = rename(machine, subject="Be 100% plain")
    options = {"cwd": machine.project / "docs", "env": {"GITHUB_ACTIONS": "true"}}
    first, *rest = machine.hippo("drift", "--since", "main", code=1, **options).stdout.splitlines()
    assert first == (
        "::error file=docs/pay%2C 100%25%3A all.md,line=3,title=Stale name::"
        f"docs/pay, 100%25: all.md:3: `charge_card` renamed in {renaming[:7]} "
        '"Be 100%25 plain". Write `take_payment`.'
    )
    assert rest[0] == "1 stale name on 1 line of 1 file since main."
    assert places(machine, "--since", "main", **options) == ["docs/pay, 100%: all.md:3 charge_card"]


def test_the_pre_commit_hook_stops_only_the_commit_that_outdates_a_document(machine):
    [hook] = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    argv = [*hook["entry"].split(), *hook["args"]]
    machine.git("init", "-qb", "main")
    machine.write("CLAUDE.md", RULES)
    machine.run(*argv)
    start(machine)
    drop_invoices(machine)
    machine.run(*argv)
    machine.write(
        "src/billing.py", machine.read("src/billing.py").replace("charge_card", "bill_it")
    )
    machine.git("add", "-A")
    shown = machine.run(*argv, code=1).stdout
    assert "charge_card" in shown and "not committed yet" in shown and "print_invoice" not in shown


def test_a_link_that_git_checked_out_as_text_is_its_file(machine):
    start(machine, {"CLAUDE.md": BILLS, "AGENTS.md": "CLAUDE.md", "docs/rules.md": "../CLAUDE.md"})
    rename(machine)
    assert places(machine, "AGENTS.md") == places(machine, "docs") == ["CLAUDE.md:1 charge_card"]


def test_a_folder_holds_what_git_tracks_in_spite_of_a_rule(machine):
    start(machine, {"docs/pay.md": BILLS, "docs/index.md": "# Shop\n"})
    machine.write(".gitignore", "pay.md\nmade.md\n")
    machine.write("docs/made.md", BILLS)
    rename(machine)
    assert places(machine, "docs") == ["docs/pay.md:1 charge_card"]
