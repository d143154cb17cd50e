"""hippo finds the `user.name` that git finds, whichever files lead to it."""

import pytest

from hippo_git.identity import user_name

CONDITIONS = [
    *(
        f"gitdir:{pattern}"
        for pattern in (
            *("~/work/", "~/work", "~/work/shop", "~/work/shop/", "~/work/shop/.git", "~/Work/"),
            *("~/*/.git", "~/*/*/.git", "~/w*", "~/w*/", "~/wor?/", "~/work?shop/", "~/w**/.git"),
            *("~/[vw]ork/", "~/[!w]ork/", "~/[^w]ork/", "~/[^v]ork/", "~/[[:alpha:]]ork/"),
            *("~/[a-z]ork/", "~/[z-a]ork/", "~/[work/", r"~/\\work/", "~/**/ork/", "~/**/work/"),
            *("shop/", "hop/", "**/hop/", "work/**/.git", "./work/", "./other/", "", "/"),
            *("~/work/shop/.git/worktrees/", "~/tree/"),
        )
    ),
    *("gitdir/i:~/WORK/", "gitdir/i:~/W*P/", "GITDIR:~/work/", "unknown:x"),
    *(f"onbranch:{p}" for p in ("fix/", "fix/*", "fix/*/*", "fix/**", "f*", "**/retries", "side")),
    *(
        f"hasconfig:remote.*.url:{pattern}"
        for pattern in (
            *("https://git.example.com/**", "https://git.example.com/*", "*example*", "**/shop"),
            *("https://*.example.com/team/*", "https://git.example.com/", "git@*:team/**"),
        )
    ),
]
WORK = '[includeIf "gitdir:~/work/"]\npath = ~/at-work\n'
LAYOUTS = {
    "later-wins": {".gitconfig": f"{WORK}[user]\nname = Later\n"},
    "capitals": {".gitconfig": '[IncludeIf "gitdir:~/work/"]\nPath = at-work\n'},
    "twice": {".gitconfig": f"{WORK}[user]\nname = Between\n{WORK}"},
    "missing": {".gitconfig": f"{WORK}path = ~/missing\n"},
    "continued": {".gitconfig": f"\ufeff# Mine\r\n[alias]\nx = !a \\\n  [ -f b ]\n{WORK}"},
    "xdg": {".config/git/config": WORK},
    "both": {".config/git/config": WORK, ".gitconfig": "[user]\nname = Home\n"},
    "nested": {
        ".gitconfig": "[include]\npath = work/more\n",
        "work/more": '[includeIf "gitdir:./shop/"]\npath = ../at-work\n',
    },
    "remote-elsewhere": {
        ".gitconfig": '[includeIf "hasconfig:remote.*.url:ssh://b/*"]\npath = at-work\n'
        '[remote "b"]\nURL = ssh://b/c\n'
    },
    "worktree-file-off": {"work/shop/.git/config.worktree": "[user]\nname = Unused\n"},
    "worktree-file-on": {
        "work/shop/.git/config.worktree": "[user]\nname = Used\n",
        "work/shop/.git/config": "[extensions]\nworktreeConfig = yes\n",
    },
}


@pytest.fixture
def folders(machine):
    shop, tree = machine.home / "work/shop", machine.home / "tree"
    machine.git("init", "-b", "fix/pay/retries", shop)
    machine.git("commit", "--allow-empty", "-m", "Start", cwd=shop)
    machine.git("remote", "add", "origin", "https://git.example.com/team/shop", cwd=shop)
    machine.git("remote", "add", "mirror", "git@example.org:team/shop.git", cwd=shop)
    machine.git("worktree", "add", "-b", "side", tree, cwd=shop)
    machine.write(machine.home / "at-work", "[user]\nname = At Work\n")
    return [shop, tree, machine.home]


def differences(machine, folders):
    for folder in folders:
        said = machine.run("git", "config", "user.name", cwd=folder, code=None)
        assert not said.stderr
        if (ours := list(user_name(folder))) != said.stdout.splitlines():
            yield folder.name, ours, said.stdout


def test_conditions_hold_where_they_hold_for_git(machine, folders):
    found = {}
    for condition in CONDITIONS:
        text = f'[user]\nname = At Home\n[includeIf "{condition}"]\npath = ~/at-work\n'
        (machine.home / ".gitconfig").write_text(text)
        if different := list(differences(machine, folders)):
            found[condition] = different
    assert found == {}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_files_are_read_in_gits_order(machine, folders, layout):
    for name, text in LAYOUTS[layout].items():
        (file := machine.home / name).parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as out:
            out.write(text)
    assert list(differences(machine, folders)) == []


def test_a_link_in_a_condition_leads_to_its_folder_and_a_circle_gives_no_name(machine, folders):
    (machine.home / "link").symlink_to("work")
    (machine.home / ".gitconfig").write_text(WORK.replace("~/work/", "~/link/"))
    assert list(user_name(folders[0])) == ["At Work"]
    (machine.home / "at-work").write_text("[include]\npath = .gitconfig\n")
    assert list(user_name(folders[0])) == []
