"""What real git leaves in notes: conflicts, and the damage of a team's own `merge=union`."""

import pytest

from support.dreaming import (
    PAYMENTS,
    append,
    dream,
    last_success,
    prompts,
    proposes,
    replace,
    script,
    statuses,
    work,
)

BASE = "# Payments\n\nRetries: 3 attempts.\n\nAmounts are cents.\n"


def commit(shop):
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Notes")


def merge(shop, theirs, ours, driver="union", code=0):
    """Do each on its own branch, and rebase the second onto the first."""
    shop.write("notes/.gitattributes", f"*.md merge={driver}\n")
    shop.git("init", "-qb", "main")
    commit(shop)
    shop.git("checkout", "-qb", "theirs")
    theirs()
    commit(shop)
    shop.git("checkout", "-q", "main")
    (shop.project / ".hippo/dream-state.json").unlink(missing_ok=True)
    ours()
    commit(shop)
    shop.git("rebase", "theirs", code=code)


def dreaming(shop, *proposals):
    def run():
        work(shop)
        script(shop, proposes("consolidate", *proposals))
        assert set(statuses(dream(shop))) == {"applied"}

    return run


def writing(shop, texts):
    return lambda: [shop.write(f"notes/{name}.md", text) for name, text in texts.items()]


def found(shop):
    return [(f["path"], f["line"], f["status"]) for f in shop.json("check", code=None)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_front_matter_damage_is_named_repaired_and_reverted(shop, end):
    def notes(status, port):
        texts = {
            "Near": f"---\nstatus: {status}\n---\n# Near\n\nPort is {port}.\n",
            "Fact": f"---\nfacts:\n  port: {port}\n  host: db\n---\n# Fact\n",
        }
        return writing(shop, {name: text.replace("\n", end) for name, text in texts.items()})

    notes("open", 80)()
    merge(shop, notes("done", 81), notes("late", 82))
    damaged = shop.read("notes/Near.md")
    assert found(shop) == [("notes/Fact.md", 4, "problem"), ("notes/Near.md", 7, "problem")]
    assert "`facts.port` twice (lines 3 and 4)" in shop.hippo("doctor", code=1).stdout
    assert "status: late" in shop.hippo("repair").stdout
    assert "--keep 1 or --keep 2" in shop.hippo("repair", "Near", code=1).stderr
    assert shop.read("notes/Near.md") == damaged

    shop.hippo("repair", "Near", "--keep", "2")
    assert shop.read("notes/Near.md").split(end) == (
        ["---", "status: late", "---", "# Near", "", "Port is 82.", ""]
    )
    [receipt] = shop.records("receipts")
    shop.hippo("repair", "Fact", "--keep", "1")
    assert found(shop) == []
    shop.hippo("revert", receipt["id"])
    assert shop.read("notes/Near.md") == damaged


def test_doubled_front_matter_needs_no_choice_if_no_value_differs(shop):
    shop.write("notes/A.md", "---\ntype: adr\n---\n---\ntype: adr\nowner: ops\n---\n# A\n")
    shop.hippo("repair", "A")
    assert shop.read("notes/A.md") == "---\ntype: adr\nowner: ops\n---\n# A\n"


def test_two_dreams_replacements_keep_the_notes_work_waiting_until_repaired(shop):
    merge(shop, dreaming(shop, replace()), dreaming(shop, replace(new="five attempts")))
    assert found(shop) == [(PAYMENTS, 4, "problem")]
    before = last_success(shop)
    work(shop, "s2", start="2026-03-14T13:00:00Z")
    model = script(shop)
    asked = len(prompts(model, "consolidate"))
    ran = shop.hippo("dream", env={"HIPPO_NOW": "2026-03-14T14:00:00Z"}, code=None)
    assert "two dreams replaced the same text (lines 3 and 4)" in ran.stderr
    assert (len(prompts(model, "consolidate")), last_success(shop)) == (asked, before)

    shop.hippo("repair", "Payments", "--keep", "1")
    assert shop.read(PAYMENTS) == BASE.replace("3", "5")
    dream(shop, hours_later=72)
    assert '"s2"' in prompts(model, "consolidate")[-1]


@pytest.mark.parametrize("edit", ["Retries: 3 attempts, with backoff.", "Retries: 4 attempts."])
def test_a_replacement_beside_a_persons_edit_may_be_kept(shop, edit):
    edited = BASE.replace("Retries: 3 attempts.", edit)
    merge(shop, dreaming(shop, replace()), writing(shop, {"Payments": edited}))
    assert found(shop) == [(PAYMENTS, 4, "problem")]
    shop.hippo("repair", "Payments", "--keep", "both")
    assert found(shop) == []
    assert edit in shop.read(PAYMENTS)


def test_two_peoples_edits_are_only_suspected(shop):
    merge(shop, *(writing(shop, {"Payments": BASE.replace("3", n)}) for n in "45"))
    assert found(shop) == [(PAYMENTS, 4, "warn")]


@pytest.mark.parametrize(("style", "end"), [("merge", "\n"), ("diff3", "\r\n")])
def test_an_unresolved_conflict_is_named_and_repaired(shop, style, end):
    def retries(number):
        return writing(shop, {"Payments": BASE.replace("3", number).replace("\n", end)})

    retries("3")()
    shop.write("notes/Git.md", "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> fix\n```\n")
    shop.git("config", "--global", "merge.conflictStyle", style)
    merge(shop, retries("4"), retries("5"), "hippo", code=1)
    assert [(path, status) for path, _, status in found(shop)] == [(PAYMENTS, "problem")]
    shop.hippo("repair", "Payments", "--keep", "2")
    assert shop.read(PAYMENTS) == BASE.replace("3", "5").replace("\n", end)


def test_ordinary_notes_raise_no_alarm(shop):
    ordinary = (
        "---\nstatus: open\nsteps:\n  - name: a\n  - name: b\nx:\n  id: 1\ny:\n  id: 2\n"
        "description: |\n  note: a\n  note: b\n---\n# A\n\n---\n\nStatus: late\n---\n\n"
        "- Retry 3 times.\n- Retry 4 times.\n\n```\n---\nstatus: x\n---\n```\n"
        "\n---\nnote: hm\n---\n"
    )
    shop.write("notes/A.md", ordinary)
    merge(
        shop, dreaming(shop, replace(), append()), dreaming(shop, append("Fees are flat.")), "hippo"
    )
    shop.write(
        PAYMENTS, shop.read(PAYMENTS).replace("5 attempts.", "5 attempts.\nLogin: 3 attempts.")
    )
    assert found(shop) == []
