import json
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo_recall.context.fitting import fit
from hippo_recall.context.parts import Part

TASK = "Payment retries give up after too few attempts"


def context(machine, *args, **options):
    return machine.json("context", *args, **options)[0]


def refs(shown, *kinds):
    return [part["ref"] for part in shown["parts"] if part["kind"] in kinds]


def dreamed(machine, **state):
    machine.write(".hippo/dream-state.json", json.dumps({"protocol": "HIPPO_V1", **state}))


def test_the_parts_come_in_order_each_with_its_source_and_age(shop):
    shop.write("notes/START HERE.md", "---\ntype: hub\n---\n# Shop\n\nBe kind.\n\n## Later\nNo.\n")
    shop.write("notes/Payments.md", "---\nupdated: 2026-03-04\n---\nRetries: 3 attempts.\n")
    shop.hippo("config", "set", "required_notes", "notes/Learned.md", "notes/Gone.md")
    shop.transcript("old").human("Payment retries need five attempts")
    shop.hippo("ingest")
    dreamed(shop, last_success="2026-03-10T12:00:00Z")
    text = shop.hippo("context", "--task", TASK, "--session", "s9").stdout
    expected = [
        "dreaming is overdue (last success 4 days ago)",
        "# Shop\n\nBe kind.\n\n",
        "- notes/Learned.md\n- notes/Gone.md (missing)",
        "hippo session end --session s9 --handoff -",
        "Note notes/Payments.md (updated 2026-03-04, 10 days ago):\nRetries: 3 attempts.",
        "Session old (claude-code, 2 hours ago)",
    ]
    assert sorted(expected, key=text.index) == expected
    assert "Later" not in text
    assert "hub" not in text


@pytest.mark.parametrize(
    ("state", "warned"),
    [
        ({"last_success": "2026-03-13T00:01:00Z"}, False),
        ({"last_success": "2026-03-12T23:59:00Z"}, True),
        ({"last_success": "2026-03-14T11:00:00Z", "failure": {"error": "Not logged in"}}, True),
    ],
)
def test_a_failed_or_overdue_dream_is_a_warning(shop, state, warned):
    dreamed(shop, **state)
    assert bool(refs(context(shop), "warning")) == warned


def test_a_task_that_matches_nothing_clearly_gets_no_matches_section(shop):
    shop.transcript("old").human("ok, please continue with payment retries")
    shop.hippo("ingest")
    for task in ("Translate the onboarding emails", "ok, please continue", "Draw cents on a logo"):
        assert context(shop, "--task", task)["text"].endswith("`hippo recall WORDS`.")


def test_a_long_note_is_handed_over_by_section(shop):
    shop.write("notes/Ops.md", "# Ops\n\n## Backups\n\nNightly dumps.\n\n## Deploys\n\nBlue.\n")
    text = context(shop, "--task", "restore the nightly backups")["text"]
    assert "Note notes/Ops.md > Backups (undated):\nNightly dumps." in text
    assert "Blue" not in text


def test_an_old_note_is_flagged_although_its_file_is_new(shop):
    keys = "updated: 2025-01-10\nreview_after: 2025-06-01\nsources: [src/pay.py]"
    shop.write("notes/Payments.md", f"---\n{keys}\n---\nRetries: 3 attempts.\n")
    text = context(shop, "--task", TASK)["text"]
    assert "1 year ago; review was due on 2025-06-01; its source src/pay.py is gone" in text


def test_a_secret_in_a_note_is_not_handed_over(shop):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    shop.write("notes/START HERE.md", f"Use {token}")
    shop.write("notes/Payments.md", f"Retries: 3 attempts, with {token}")
    assert context(shop, "--task", TASK)["text"].count("[redacted:") == 2


def test_a_match_fits_whole_or_is_counted_and_the_budget_holds(shop):
    shop.write("notes/Payment retries.md", "Payment retries and attempts. " * 40)
    whole, needed = context(shop, "--task", TASK), context(shop)["tokens"]
    assert (len(refs(whole, "note")), whole["omitted"]) == (2, 0)
    tight = context(shop, "--task", TASK, "--budget", needed + 100)
    assert (refs(tight, "note"), tight["omitted"]) == (["notes/Payments.md"], 1)
    assert "1 item omitted" in tight["text"]
    bare = context(shop, "--task", TASK, "--budget", needed)
    assert (len(bare["text"]) <= 4 * needed, refs(bare, "note")) == (True, [])
    refused = shop.hippo("context", "--budget", 20, code=1)
    assert "the budget is 20" in refused.stderr
    assert refused.stdout == ""


RULES = [f"Rule {number}: module {number} needs a second reader." for number in range(300)]
LONG = {
    "paragraphs": ("\n\n".join(RULES), "second reader.\n(Cut"),
    "one line": (" ".join(RULES), "second reader.\n(Cut"),
    "code": ("```\n" + "\n".join(RULES) + "\n```", "second reader.\n```\n(Cut"),
    "no spaces": ("規則" * 5000, "規則"),
    "over the limit for notes": ("\n".join(RULES * 200), "second reader.\n(Cut"),
}


@pytest.mark.parametrize("kind", LONG)
def test_a_long_entry_note_is_cut_and_leaves_room_for_the_rest(shop, kind):
    text, ending = LONG[kind]
    shop.write("notes/START HERE.md", f"# Shop\n\n{text}\n")
    shop.write(".hippo/hippo.toml", 'context_tokens = 500\nrequired_notes = ["notes/Learned.md"]')
    shown = context(shop, "--task", TASK)
    assert 450 < shown["tokens"] <= 500
    for piece in (text[:40], ending, "(Cut for space; the rest is in notes/START HERE.md.)"):
        assert piece in shown["text"]
    assert refs(shown, "required", "note") == ["notes/Learned.md", "notes/Payments.md"]
    assert "hippo session end" in shown["text"]


def test_an_entry_note_without_an_opening_is_pointed_at(shop):
    shop.write("notes/START HERE.md", "## Rules\n\nBe kind.\n")
    assert refs(context(shop), "required") == ["notes/START HERE.md"]


def test_a_memory_or_a_plugins_line_over_the_budget_is_cut(shop, install):
    install("rota", "@hookimpl\ndef hippo_opening(): return 'Ada is on call. ' * 900")
    shop.hippo("remember", " ".join(RULES[:80]), "--pin")
    [long] = shop.json("memories")
    shop.hippo("remember", "Staging needs the VPN")
    shown = context(shop, "--budget", 600)
    assert shown["tokens"] <= 600
    for piece in ("Ada is on call.", RULES[0], f"`hippo inspect {long['id']}`", "the VPN"):
        assert piece in shown["text"]
    assert "Rule 40:" in shop.hippo("recall", "rule", "40", "--budget", 80).stdout


def test_only_this_projects_sessions_are_handed_over(shop, worktree):
    namesake = shop.root / "other/shop"
    shop.git("init", "-q", namesake)
    places = {"tree": worktree, "sub": shop.project / "api", "namesake": namesake}
    for name, folder in places.items():
        shop.transcript(name, folder).human(f"Payment retries need more attempts in {name}")
    shop.hippo("ingest")

    def handed(*args, cwd):
        return set(refs(context(shop, "--task", TASK, *args, cwd=cwd), "turn"))

    assert handed(cwd=shop.project) == handed(cwd=worktree) == {"tree", "sub"}
    assert handed(cwd=namesake) == {"namesake"}
    assert handed("-w", shop.project, cwd=namesake) == {"tree", "sub"}
    assert handed("--session", "sub", cwd=shop.project) == {"tree"}


def test_auto_takes_the_task_from_what_plugins_see(shop, install):
    install("desk", "@hookimpl\ndef hippo_current_work(folder): return ['payment retries']")
    assert refs(context(shop, "--auto"), "note") == ["notes/Payments.md"]


def test_a_bad_note_is_named_and_the_others_are_still_handed_over(shop):
    shop.write("notes/Old.md", "Café".encode("cp1252"))
    (shop.project / "notes/START HERE.md").unlink()
    shown = shop.hippo("context", "--task", TASK)
    assert "Retries: 3 attempts." in shown.stdout
    assert "notes/Old.md is not UTF-8" in shown.stderr
    assert "entry_note names notes/START HERE.md" in shown.stderr


def test_everyday_words_in_many_notes_neither_match_nor_hide_the_note_that_does(shop):
    apart = ("filler " * 80).join(["The test fails. ", "A cache. ", "It returns ", "old values."])
    for number in range(40):
        shop.write(f"notes/Other {number}.md", apart)
    shop.write("notes/Trap.md", "The test fails when the cache returns an old value.")
    [context] = shop.json("context", "--task", "the test fails as the cache returns an old value")
    assert [part["ref"] for part in context["parts"] if part["kind"] == "note"] == ["notes/Trap.md"]


@given(
    st.lists(st.tuples(st.sampled_from(["entry", "plugin", "memory"]), st.integers(1, 900))),
    st.integers(40, 700),
)
def test_any_parts_keep_to_any_budget(sizes, budget):
    parts = [
        Part(kind, f"{at}.md", "Some words. " * size, kind, strength=1 if kind == "memory" else inf)
        for at, (kind, size) in enumerate(sizes)
    ]
    fitted = fit([*parts, Part("session", "s1", "Your session is s1.")], budget)
    assert fitted.tokens <= budget
    assert len(fitted.parts) + fitted.omitted == len(parts) + 1
    assert len(fitted.parts) > 1 or not parts or budget < 130
