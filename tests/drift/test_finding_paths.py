"""Paths, trees of files and links."""

import pytest

from support.drifting import check, commit, stale

CART, GUIDE = "def total():\n    return 1\n", "# Guide\n\nPay first.\n"


@pytest.fixture
def moved(machine):
    files = {"app/core/cart.py": CART, "app/fax/send.py": "x = 1\n", "app/pay.py": "y = 2\n"}
    commit(machine, files | {"docs/my guide.md": GUIDE, "docs/old.md": "Old\n", "logo.png": b"\0a"})
    commit(machine, {"app/core": None, "app/base/cart.py": CART, "app/fax": None})
    commit(machine, {"docs": None, "docs/use/my guide.md": GUIDE})
    commit(machine, {"logo.png": None, "art/logo.png": b"\0a"})
    return machine


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`app/core/cart.py:12`", {"app/core/cart.py": "app/base/cart.py"}),
        ("See core/cart.py.", {"core/cart.py": "base/cart.py"}),
        ("`../app/core/cart.py`", {"../app/core/cart.py": "../app/base/cart.py"}),
        ("`app/core/`", {"app/core/": "app/base/"}),
        ("`app/fax`, `send.py`", {"app/fax": None, "send.py": None}),
        ("```sh\npython app/fax/send.py\n```", {"app/fax/send.py": None}),
        ("```\nshop/\n└── app/\n    ├── fax/   # Faxes\n    └── pay.py\n```", {"fax/": None}),
        ("```\napp/\n  core/\n    cart.py\n```", {"core/": "base/", "cart.py": None}),
        ("`cart.py`, `app/pay.py`, `app/never.py`, `app/*/send.py`, and/or `/fax`", {}),
        ("[a](my%20guide.md#pay)", {"my%20guide.md": "use/my%20guide.md"}),
        ("[a](<./my guide.md>)", {"./my guide.md": "./use/my guide.md"}),
        ('<img src="../logo.png">', {"../logo.png": "../art/logo.png"}),
        ("[a]: /app/core/cart.py", {"/app/core/cart.py": "/app/base/cart.py"}),
        ('[`old.md`](old.md "Old") ![b](never.png)', {"old.md": None, "never.png": None}),
        ("[a](https://example.com/old.md) [b](#old) [c](../../x.md) `[d](never.md)`", {}),
        ("[a](/pricing) [b](use/) [c](page.html) [d](app/pay.py) [e](path/to/x.md)", {}),
    ],
)
def test_paths_and_links(moved, text, expected):
    assert stale(moved, text, "docs/README.md") == expected


def test_a_dead_link_names_the_commit_if_there_is_one(machine):
    commit(machine, {"Café.md": GUIDE})
    removal = commit(machine, {"Café.md": None})
    found = check(machine, "[a](Cafe\u0301.md)\n[b](never.md)").drift
    assert [(f.line, f.commit, f.kind) for f in found] == [(1, removal, "link"), (2, None, "link")]


def test_an_address_counts_if_it_is_of_this_repository(moved):
    moved.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    ours, theirs = (f"https://github.com/acme/{name}/blob/main/" for name in ("shop", "bank"))
    text = f"[a]({ours}logo.png) [b]({theirs}logo.png)"
    assert stale(moved, text) == {f"{ours}logo.png": f"{ours}art/logo.png"}


def test_an_ignored_path_is_excused_only_while_the_code_builds_it(machine):
    commit(machine, {"out/app.js": "a()\n", "out/old.js": "b()\n"})
    commit(machine, {"out": None, ".gitignore": "out/\n", "build.sh": "pack -o out/app.js\n"})
    assert stale(machine, "`out/app.js` and `out/old.js`") == {"out/old.js": None}


def test_a_file_is_followed_through_moves_with_edits_committed_or_not(machine):
    text = "".join(f"line number {n}\n" for n in range(20))
    commit(machine, {"a.txt": text})
    commit(machine, {"a.txt": None, "b.txt": text + "more\n"})
    (machine.project / "b.txt").rename(machine.project / "c.txt")
    assert stale(machine, "[a](a.txt)") == {"a.txt": "c.txt"}


def test_empty_files_and_twins_prove_no_move(machine):
    commit(machine, {"a/empty.py": "", "a/cart.py": CART})
    commit(machine, {"a": None, "b/new.py": "", "b/one.py": CART, "b/two.py": CART})
    assert stale(machine, "`a/empty.py`, `a/cart.py`") == {"a/empty.py": None, "a/cart.py": None}


def test_a_link_through_a_symbolic_link_or_to_an_ignored_file_works(machine):
    commit(machine, {"real/a.md": GUIDE, ".gitignore": "mine.md\n", "mine.md": "Mine\n"})
    (machine.project / "alias").symlink_to("real")
    assert stale(machine, "[a](alias/a.md) [b](mine.md)") == {}


def test_a_programs_own_file_of_settings_outlives_the_projects_copy(machine):
    code = {"go.mod": "module example.com/shop\n", "main.go": 'load("shop", ".yml")\n'}
    commit(machine, code | {"shop.yml": "pay: now\n"})
    commit(machine, {"shop.yml": None, ".shop.yml": "pay: now\n"})
    assert stale(machine, "Write a `shop.yml`.") == {}


def test_a_hidden_folder_that_the_program_still_makes_is_not_gone(machine):
    commit(machine, {".shop/state.json": "{}", "a.py": 'make(".shop")\n'})
    commit(machine, {".shop": None})
    assert stale(machine, "It is kept in `.shop/`.") == {}


def test_a_sites_link_may_start_at_its_top_folder(machine):
    commit(machine, {"docs/use/pay.md": GUIDE})
    text = "[a](use/pay.md) [b](use/never.md)"
    assert stale(machine, text, "docs/more/carts.md") == {"use/never.md": None}


def test_a_folder_that_was_poured_into_a_larger_one_did_not_become_it(machine):
    files = {name: f"{name} = 1\n" for name in ("fax", "mail", "post")}
    commit(machine, {f"app/{name}/{name}.py": code for name, code in files.items()})
    commit(machine, {"app": None} | {f"send/{name}.py": code for name, code in files.items()})
    assert stale(machine, "`app/fax/`") == {"app/fax/": None}


def test_a_compiled_program_is_built_again_but_a_script_is_gone(machine):
    commit(machine, {"bin/shop": b"\x7fELF\0", "bin/seed": "echo\n"})
    commit(machine, {"bin": None})
    assert stale(machine, "`bin/shop`, `bin/seed`") == {"bin/seed": None}


def test_a_sites_page_is_a_folder_to_its_links(machine):
    commit(machine, {"docs/use/pay.md": GUIDE})
    commit(machine, {"docs": None, "docs/site/use/pay.md": GUIDE})
    assert stale(machine, "[a](../use/)", "docs/site/start.md") == {}
