"""Whether a line means what the code lost, or something else of that name."""

from datetime import date, timedelta

import pytest

from support.drifting import check, commit, stale

CODE = 'send("bank_code")\nconf["retries"]\ndef get_cart(): ...\n'


def on(machine, day, files=None):
    when = f"{date(2020, 1, 1) + timedelta(day)}T12:00:00Z"
    return commit(machine, files, env={"GIT_COMMITTER_DATE": when})


@pytest.fixture
def grown(machine):
    """Its history is long enough to have namesakes."""
    on(machine, 0, {"a.py": CODE})
    for _ in range(50):
        machine.git("commit", "-qm", "Work", "--allow-empty")
    return machine


def test_a_string_counts_only_on_a_line_that_knew_it(grown):
    old, new = "`bank_code`, `retries: 3`\n", "The bank sends `bank_code` to `get_cart`.\n"
    on(grown, 1, {"README.md": old})
    on(grown, 2, {"a.py": ""})
    on(grown, 40, {"README.md": old + new})
    found = check(grown, old + new).drift
    assert [(each.line, each.name) for each in found] == [(1, "bank_code"), (2, "get_cart")]


def test_a_line_is_followed_into_another_document(grown):
    on(grown, 1, {"README.md": "Send `bank_code`.\n"})
    on(grown, 2, {"a.py": ""})
    on(grown, 40, {"README.md": None, "use.md": "Send `bank_code`.\nOr their `bank_code`.\n"})
    found = check(grown, "Send `bank_code`.\nOr their `bank_code`.\n", "use.md").drift
    assert [each.line for each in found] == [1]


def test_an_old_line_that_is_put_back_is_stale(grown):
    on(grown, 1, {"README.md": "Send `bank_code`.\n"})
    on(grown, 2, {"README.md": "Pay.\n"})
    on(grown, 3, {"a.py": ""})
    on(grown, 900, {"README.md": "Send `bank_code`.\n"})
    assert set(stale(grown, "Send `bank_code`.\n")) == {"bank_code"}


def test_whoever_removes_a_name_and_writes_of_it_knows(grown):
    on(grown, 1, {"a.py": "", "README.md": "Goodbye, `get_cart`."})
    assert stale(grown, "Goodbye, `get_cart`.") == {}


def test_a_new_note_is_judged_by_the_name_and_by_how_lately_it_went(grown):
    text = "`bank_code`, `get_cart`"
    grown.write("a.py", "")
    assert set(stale(grown, text)) == {"bank_code", "get_cart"}
    on(grown, 1)
    assert set(stale(grown, text)) == {"bank_code", "get_cart"}
    on(grown, 100)
    assert set(stale(grown, text)) == {"get_cart"}


def test_years_in_a_tended_document_outweigh_all_but_a_target(grown):
    text = "`get_cart` and `make lint`\n"
    on(grown, 1, {"README.md": text, "Makefile": "lint:\n\tx\n"})
    on(grown, 2, {"a.py": "", "Makefile": ""})
    on(grown, 800)
    assert set(stale(grown, text)) == {"get_cart", "make lint"}
    for more in "abc":
        on(grown, 801, {"README.md": text + more})
    assert set(stale(grown, text)) == {"make lint"}


def test_a_string_that_tests_still_use_is_someone_elses(grown):
    on(grown, 1, {"README.md": "`bank_code`", "tests/a.py": "# bank_code\n"})
    on(grown, 2, {"a.py": ""})
    assert set(stale(grown, "`bank_code`")) == {"bank_code"}
    on(grown, 3, {"tests/a.py": 'assert reply["bank_code"]\n'})
    assert stale(grown, "`bank_code`") == {}


def test_what_a_sample_imports_from_elsewhere_or_defines_is_not_ours(grown):
    on(grown, 1, {"a.py": "", "shop/b.py": ""})
    for sample, expected in [
        ("from shop.b import get_cart", {"get_cart": None}),
        ("from bank.api import get_cart", {}),
        ("import { get_cart } from './b'", {"get_cart": None}),
        ("import { get_cart } from '@acme/bank'", {}),
        ("use bank::api::get_cart;", {}),
    ]:
        assert stale(grown, f"Call `get_cart`.\n```code\n{sample}\n```") == expected
    assert stale(grown, "```py\ndef get_cart():\n```") == {}


def test_a_path_that_any_project_may_have_must_be_exact(grown):
    on(grown, 1, {"tools/app/main.py": "a = 1\n", "tools/fax.py": "b = 2\n", ".bot/a.toml": "c"})
    on(grown, 2, {"tools": None, ".bot": None})
    text = "`app/main.py`, `tools/app/main.py`, `fax.py`, `.bot/`"
    assert set(stale(grown, text)) == {"tools/app/main.py", "fax.py"}
    assert stale(grown, "Name it plainly, such as `fax.py`.") == {}


def test_a_member_first_documented_long_after_it_went_is_someone_elses(machine):
    def on(day):
        return {"env": {"GIT_COMMITTER_DATE": f"{day}T12:00:00Z"}}

    code = "class A:\n    max_n = 1\n    min_n = 1\n"
    commit(machine, {"a.py": code, "README.md": "`min_n`"}, **on("2024-01-01"))
    commit(machine, {"a.py": ""}, **on("2024-01-02"))
    text = "`min_n` and the bank's `max_n`"
    commit(machine, {"README.md": text}, **on("2025-01-01"))
    assert stale(machine, text) == {"min_n": None}


def test_a_string_that_a_tended_document_has_kept_for_long_is_someone_elses(machine):
    text = "`bank_code` and `get_cart`"
    code = 'send("bank_code")\ndef get_cart(): ...\n'
    for files in ({"a.py": code, "README.md": text}, {"a.py": ""}):
        commit(machine, files, env={"GIT_COMMITTER_DATE": "2024-01-01T12:00:00Z"})
    assert set(stale(machine, text)) == {"bank_code", "get_cart"}
    for more in "abc":
        commit(machine, {"README.md": f"{text} {more}"})
    assert set(stale(machine, text)) == {"get_cart"}


def test_a_dependencys_name_is_not_ours_even_in_a_short_history(machine):
    commit(machine, {"package.json": '{"dependencies": {"bank": "1"}}', "bank.js": "let payNow\n"})
    commit(machine, {"bank.js": ""})
    assert stale(machine, "```js\nimport { payNow } from 'bank'\n```") == {}


def test_one_word_counts_if_it_is_a_variable_or_was_renamed(grown):
    text = "`PORT`, `SIGINT`, `retries: 3`"
    code = 'getenv("PORT")\ntrap("SIGINT")\nstart()\nn = conf["retries"]\n'
    on(grown, 1, {"README.md": text, "a.py": code})
    on(grown, 2, {"a.py": 'start()\nn = conf["tries"]\n'})
    assert stale(grown, text) == {"PORT": None, "retries": "tries"}


def test_a_model_of_the_readers_project_is_not_the_readers(grown):
    files = {"spec/dummy/app/my_cart.rb": "a\n", "ui/.ide/run.json": "{}"}
    on(grown, 1, files | {"lib/b.rb": "class CartBot\nend\n"})
    on(grown, 2, {"spec": None, "ui": None, "lib": None})
    text = "`app/my_cart.rb`, `.ide/run.json`\n```ruby\nclass CartBot < Bot\n```"
    assert stale(grown, text) == {}
    assert set(stale(grown, "`dummy/app/my_cart.rb`, `CartBot`")) == {"CartBot"}


def test_a_value_or_a_variable_that_no_code_read_is_someone_elses(grown):
    text = "`POOL_SIZE`, `SHOP_KEY`, `model-4-mini`\n```sh\nbank show all-cards\n```"
    code = 'getenv("SHOP_KEY")\nuse("model-4-mini", "all-cards")\n'
    on(grown, 1, {"README.md": text, "a.py": code, ".env.example": "POOL_SIZE=1\nSHOP_KEY=\n"})
    on(grown, 2, {"a.py": "", ".env.example": ""})
    assert set(stale(grown, text)) == {"SHOP_KEY"}


def test_another_programs_settings_outlive_our_copy_of_them(grown):
    text = "`poll_every` in its `bank.json`"
    on(grown, 1, {"README.md": text, "dev/bank.json": '{"poll_every": 1}'})
    on(grown, 2, {"dev": None})
    assert stale(grown, text) == {}
