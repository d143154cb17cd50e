"""What the model reviewer is shown, and what other reviewers are."""

import pytest

from hippo_core.app import Hippo
from hippo_core.gate import Change, Evidence, Gate, Submission
from hippo_core.models import ModelContextError, Reply
from hippo_core.notes import read_note
from hippo_core.review import Case, Criteria, Exhibit, Verdict
from support import working
from support.dreaming import PAYMENTS, block, configure, rows

QUEUE = "Webhooks go through the Redis queue, because Kafka lost messages."
EARLY, LATE = "2026-03-12T09:00:00Z", "2026-03-13T09:00:00Z"


class Window:
    """A model that confirms whatever fits."""

    def __init__(self, characters=10**6):
        self.characters, self.prompts = characters, []

    def complete(self, request):
        self.prompts.append(request.prompt)
        if len(request.prompt) > self.characters:
            raise ModelContextError("too long")
        return Reply('{"verdict": "confirm"}')

    def describe(self):
        return "window"


@pytest.fixture
def submit(shop):

    def submit(*makers, model=None, reviewer=None, wording="model"):
        shop.hippo("ingest")
        app, model = Hippo(), model or Window()
        app.model = lambda reviewing: model
        if reviewer:
            app.reviewer = lambda name: reviewer
        changes = tuple(make(app.workspace) for make in makers)
        outcome = Gate(app, app.workspace).submit(Submission(changes, "test", wording))
        return outcome, model.prompts

    return submit


def turn(ordinal=0, quote="Redis queue", session="s1"):
    return Evidence("turn", session, ordinal, quote)


def edit(new=QUEUE, *evidence, old="", note=PAYMENTS):
    kind, cited = "replace" if old else "append", evidence or (turn(),)
    return lambda workspace: Change(
        note, kind, new, read_note(workspace, note).digest, old, cited, "My private reason."
    )


def test_a_long_note_comes_as_the_changed_passage_and_what_bears_on_it(shop, submit):
    filler = "".join(f"- Invoice layout {n} has a margin of {n} points.\n" for n in range(300))
    text = f"# Pay\n\n## Old\n\n{filler}- Webhooks go through Kafka.\n{filler}\nLimits\n--\nTen.\n"
    shop.write(PAYMENTS, "\ufeff" + text.replace("\n", "\r\n"))
    shop.write("notes/Queues.md", "# Queues\n\n- Lunch is at noon.\n- Kafka lost our webhooks.\n")
    shop.write("notes/_hippo/config.yaml", "version: 1\n")
    shop.write("notes/inbox/private.md", f"Privately: {QUEUE}\n")
    shop.transcript("s1").human(QUEUE)
    outcome, [prompt] = submit(edit(f"Ten. {QUEUE}", old="Ten."))
    assert outcome.status == "applied"
    [passage] = rows(prompt, "afterwards")
    assert passage["under"] == "Pay > Limits"
    assert passage["text"].endswith(f"\nTen. {QUEUE}")
    assert "Webhooks go through Kafka." in block(prompt, "note")
    assert [row["text"] for row in rows(prompt, "alike")] == ["- Kafka lost our webhooks."]
    assert len(prompt) < 6000
    assert "Today is 2026-03-14" in prompt
    assert "private" not in prompt.lower()


def test_a_group_is_one_call_with_each_cited_turn_whole_and_once(shop, submit):
    shop.write("notes/Queues.md", "# Queues\n\nThere is one queue.\n")
    answer = f"At first sight. {'Then I measured it again. ' * 600}{QUEUE} In the end."
    shop.transcript("s1").human("Choose the transport.").edit(PAYMENTS).agent(answer)
    first = edit(QUEUE, turn(3), turn(3, "At first sight"), turn(0, "transport"))
    second = edit("Kafka is out.", Evidence("handoff", "s1", quote="Kafka"), note="notes/Queues.md")
    outcome, [prompt] = submit(first, second)
    assert outcome.status == "applied"
    assert [row["new"] for row in rows(prompt, "change")] == [QUEUE, "Kafka is out."]
    cited = rows(prompt, "evidence")[0]
    assert (cited["text"], cited["quotes"]) == (answer, ["Redis queue", "At first sight", "Kafka"])
    assert prompt.count("Then I measured") == 600
    assert prompt.count("Choose the transport.") == 1


def test_a_short_yes_comes_with_what_it_answers(shop, submit):
    session = shop.transcript("s1").human("Any ideas?").agent(f"Shall I do this? {QUEUE}")
    session.human("yes, do that").edit("src/hooks.py").agent("It would not start, so I undid it.")
    _, [prompt] = submit(edit(QUEUE, turn(2, "yes, do that")))
    assert QUEUE in block(prompt, "answered")
    assert "I undid it" in block(prompt, "later")


def test_later_words_come_from_this_project_alone_and_up_to_now(shop, submit):
    def says(id, word, at=LATE, **options):
        text = f"{word}: webhooks leave the Redis queue."
        return shop.transcript(id, **options).at(at).human(text)

    session = shop.transcript("s1").at(EARLY).human(QUEUE)
    for number in range(12):
        session.human(f"Now tidy chapter {number}.").agent("Tidied.")
        if number == 5:
            session.agent("Halfway: the Redis queue lost webhooks too, just as Kafka did.")
    says("s2", "Reversal")
    says("s3", "Earlier", at="2026-03-11T09:00:00Z")
    says("s4", "Future", at="2026-04-01T09:00:00Z")
    says("s5", "Elsewhere", cwd=shop.root / "other")
    says("s6", "Hidden", cwd=shop.project / "client")
    shop.transcript("s7").at(LATE).human(f"Injected: {QUEUE}", isMeta=True)
    shop.hippo("ingest")
    configure(shop, exclude=[str(shop.project / "client")])
    _, [prompt] = submit(edit())
    later = {row["text"].split(":")[0]: row for row in rows(prompt, "later")}
    assert later["Reversal"]["time"].startswith("2026-03-13")
    assert later["Halfway"]["origin"] == "agent"
    for word in ("Earlier", "Future", "Elsewhere", "Hidden", "Injected"):
        assert word not in prompt


def test_of_a_visitor_nothing_is_shown_but_what_was_cited(shop, submit):
    visitor = shop.transcript("s1", cwd=shop.root / "other").human("Start on Bluebird.")
    visitor.agent("Bluebird is open.").human(QUEUE).edit(shop.project / PAYMENTS)
    visitor.agent("Bluebird has a Redis queue for webhooks too.").human("Bluebird ships on Monday.")
    outcome, [prompt] = submit(edit(QUEUE, turn(2)))
    assert outcome.status == "applied"
    assert "Bluebird" not in prompt


def test_it_is_shown_the_last_fix_that_landed_work_never_pushed(shop, submit):
    working.begin(shop)
    session = working.writes(shop.transcript("s1").human(QUEUE), "src/vouchers.py")
    draft, fix = (
        "    try_once(queue_limit_first_idea)",
        "    retry_later(queue_limit, with_jitter=True)",
    )
    working.replaces(session, "src/cart.py", "    retries = 3", draft)
    working.replaces(session, "src/cart.py", draft, fix)
    working.commit(shop, {"src/vouchers.py": working.VOUCHERS})
    claim = edit("Call `discount_of`, `try_once` and `retry_later`.", turn())
    _, [prompt] = submit(claim)
    assert rows(prompt, "sessions")[0]["work_landed"] is True
    assert rows(prompt, "missing") == [{"file": "src/cart.py", "line": fix.strip()}]
    working.commit(shop, {"src/moved.py": f"\t{fix}\r\n"})
    _, [prompt] = submit(edit("Mind `retry_later`.", turn()))
    assert "UNTRUSTED missing" not in prompt


@pytest.mark.parametrize("landed", [True, False, "unknown"])
def test_it_is_told_whether_the_work_landed(shop, submit, landed):
    working.begin(shop)
    session = shop.transcript("s1").human(QUEUE)
    if landed != "unknown":
        working.writes(session, "src/vouchers.py")
    working.commit(shop, {"src/vouchers.py": working.VOUCHERS} if landed is True else {})
    _, [prompt] = submit(edit())
    assert rows(prompt, "sessions")[0]["work_landed"] == landed


def test_a_small_window_loses_context_and_then_the_far_parts_of_turns(shop, submit):
    talk = "Then I measured it again. " * 400
    shop.write(PAYMENTS, "# Pay\n\n" + "An invoice has a margin.\n" * 190)
    shop.transcript("s1").human(f"Opening words. {talk}{QUEUE} {talk}")
    cited = (turn(), turn(0, "Opening words"))

    _, [full, lean] = submit(edit("One.", *cited), model=Window(25_000))
    assert rows(lean, "evidence") == rows(full, "evidence")
    assert "was cut" not in lean

    outcome, prompts = submit(edit("Two.", *cited), model=Window(4500))
    [row] = rows(prompts[-1], "evidence")
    assert outcome.status == "applied"
    assert QUEUE in row["text"] and "Opening words" in row["text"] and "was cut" in prompts[-1]

    outcome, _ = submit(edit("Three.", *cited), model=Window(10))
    assert outcome.status == "held"
    assert shop.json("review")[0]["state"] == "waiting"


def test_another_reviewer_gets_each_change_alone_and_no_search_is_made(shop, submit):
    cases = []

    class Recording:
        def review(self, case, model):
            cases.append(case)
            return Verdict("confirm")

    shop.write("notes/Queues.md", "# Queues\n\nKafka lost our webhooks.\n")
    shop.transcript("s1").human(QUEUE).human("Thanks.")
    submit(edit(), edit("No Kafka.", note="notes/Queues.md"), reviewer=Recording())
    assert [(c.note, c.new) for c in cases] == [(PAYMENTS, QUEUE), ("notes/Queues.md", "No Kafka.")]
    assert [item.text for item in cases[0].aftermath] == ["Thanks."]
    assert not (cases[0].alike or cases[0].later or cases[0].landed)


@pytest.mark.parametrize(
    ("pieces", "decision"),
    [
        ([("", "Keep it so.\n"), ("", QUEUE)], "confirm"),
        ([("", "Keep it so.\n"), ("", "Kafka is fine.")], "reject"),
        ([("", "Keep it so.\n"), ("Kafka", "Redis")], "reject"),
    ],
)
def test_verbatim_judges_every_place_of_a_change(pieces, decision):
    said = [Exhibit("turn", "s1", "human", f"{QUEUE} Keep it so.")]
    case = Case(PAYMENTS, "", "replace", "", QUEUE, said, [], [], Criteria("", ""), pieces)
    assert Hippo().reviewer("verbatim").review(case, Window()).decision == decision


def test_verbatim_confirms_a_group_only_if_every_part_was_said(shop, submit):
    shop.write("notes/Queues.md", "# Queues\n\nThere is one queue.\n")
    shop.transcript("s1").human(f"{QUEUE} Keep it so.")
    for new, status in (("Kafka is fine.", "rejected"), ("Keep it so.", "applied")):
        outcome, prompts = submit(edit(), edit(new, note="notes/Queues.md"), wording="copied")
        assert (outcome.status, prompts) == (status, [])
