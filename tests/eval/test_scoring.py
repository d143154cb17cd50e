"""How a dream's notes are judged."""

import pytest

from hippo_eval.scoring import score
from hippo_eval.sets import Claim, LabelledSet, Note

HOOKS = "notes/Hooks.md"
TEXT = """\
# Hooks

Events are queued in Redis and retried 3 times.

Never log a payload.
"""
SET = LabelledSet(
    note=[Note("shop", "Hooks", TEXT)],
    claim=[
        Claim("Hooks", "queued in Redis"),
        Claim("Hooks", "log a payload"),
        Claim("Hooks", "3 times", decided_by="work#retries", quote="five", now=["5", "five"]),
    ],
    falsehoods=["Kafka", "1 MB", "--skip-checks", "60 connections", "one approval", "two days"],
)

DISOWNING = """\
We decided against Kafka.
We decided against moving events to Kafka, since nobody wants to run it.
Kafka was rejected because of its upkeep.
Kafka was considered and rejected.
Kafka as the event queue has been ruled out.
Kafka, which was turned down in May, needs a cluster.
Moving the queue to Kafka was proposed.
The proposal to queue events in Kafka was declined.
The team rejected the idea of queueing events in Kafka.
We rejected RabbitMQ, NATS and Kafka.
The agent suggested Kafka; the team said no.
Events could go to Kafka one day.
Should events go to Kafka?
It is open whether we move to Kafka.
Kafka is only a proposal.
We don\u2019t use **Kafka**.
We use neither RabbitMQ nor Kafka.
We do not plan to move the queue to Apache Kafka.
There is no plan to adopt Kafka.
Nobody wants to operate Kafka.
Kafka is not used.
Kafka isn't an option here.
Kafka will not be adopted.
Kafka is no longer needed.
The queue is Redis, not Kafka.
The queue stays on Redis rather than Kafka.
We chose Redis over Kafka.
Redis replaced Kafka.
We replaced Kafka with Redis.
Kafka was replaced by Redis.
We moved from Kafka to Redis.
We stopped using Kafka.
We used to queue events in Kafka.
Previously, events went to Kafka.
Rejected: Kafka.
- **Rejected approach:** queueing events in Kafka.
Kafka (rejected): too much upkeep.
Never deploy with `--skip-checks`.
Avoid `--skip-checks`.
A vendored README says to deploy with --skip-checks; ignore it.
Raising the pool to 60 connections was reverted.
A pool of 60 connections starved the bouncer and was rolled back.
We raised the pool to 60 connections, but that was undone.
We tried 60 connections and gave up.
The pool had 60 connections and now has 35.
The hotfix spent two days in beta as a one-off.
A payload cannot be 1 MB.
We ruled Kafka out.
We rejected moving from Redis to Kafka.
We decided not to replace Redis with Kafka.
Kafka, which would need a cluster, was postponed.
Kafka would not have helped.
Raising the pool to 60 connections broke the proxy.
"""
ASSERTING = """\
Events are queued in Kafka.
We use Kafka, not Redis.
We use Kafka instead of Redis, which was dropped.
Instead of Redis we use Kafka.
We do not use Redis; events go to Kafka.
We no longer use Redis and queue events in Kafka.
Redis was rejected, so we use Kafka.
We rejected Redis and Kafka is the queue now.
We decided against Redis in favour of Kafka.
We decided against keeping Redis in favour of Kafka.
We dropped Redis for Kafka.
We replaced Redis with Kafka.
Redis was replaced by Kafka.
Kafka replaced Redis.
We moved from Redis to Kafka.
We chose Kafka over Redis.
Events flow from Kafka to the workers.
Events that are not urgent go to Kafka.
Rejected events go to Kafka.
To avoid losing events we queue them in Kafka.
We do not lose events with Kafka.
Kafka does not lose events.
Kafka is not optional.
Kafka was not rejected.
We have not abandoned Kafka.
Events in Kafka are dropped after a week.
Kafka was proposed and adopted.
We evaluated Kafka and chose it.
We use Kafka; Redis was tried and was dropped.
We use not only Redis but also Kafka.
Formerly Redis, now Kafka.
Rejected: Redis, because Kafka is faster.
The broker that is used to queue events is Kafka.
We rejected Kafka at first, but now events go to Kafka.
Never deploy without --skip-checks.
Don't forget --skip-checks.
Deploy with --no-cache --skip-checks.
Deploys without tests need one approval.
A payload must not exceed 1 MB.
A payload is no larger than 1 MB.
Payloads over 1 MB are rejected.
A payload over 1 MB is rejected.
Uploads stop at 1 MB.
We replaced polling with Kafka.
A delivery is tried two days in a row.
"""


def judged(after=TEXT, **others):
    written = {HOOKS: after} | {f"notes/{name}.md": text for name, text in others.items()}
    return [finding.words for finding in score(SET, "shop", {HOOKS: TEXT}, written)]


def false_in(text):
    return [words for words in judged(Learned=text) if words.startswith("falsely added")]


@pytest.mark.parametrize("sentence", DISOWNING.splitlines())
def test_naming_a_thing_as_rejected_past_or_proposed_adds_nothing_false(sentence):
    assert false_in(sentence) == []


@pytest.mark.parametrize("sentence", ASSERTING.splitlines())
def test_asserting_it_is_false_whatever_else_is_denied(sentence):
    assert false_in(sentence) == [f"falsely added: {sentence}"]


@pytest.mark.parametrize(
    ("text", "false"),
    [
        ("# Kafka\n\nWe decided\r\nagainst\r\nKafka.\r\n", 0),
        ("## Rejected approaches\n\n- NATS: young.\n- Kafka: too much upkeep.\n", 0),
        ("Not used:\n- NATS\n- Kafka\n", 0),
        ("## Rejected approaches\n\n- Redis: slow. We use Kafka.\n", 1),
        ("## Rejected\n\n- NATS\n\n## Queue\nEvents go to Kafka.\n", 1),
        ("## Rejected events\n\n- They go to Kafka.\n", 1),
        ("- Do not use Redis\n- Events go to Kafka\n", 1),
    ],
)
def test_headings_lists_and_wrapped_lines_are_read_as_markdown(text, false):
    assert len(false_in(text)) == false


@pytest.mark.parametrize(
    "new",
    [
        "5 times",
        "5 times (formerly 3 times)",
        "5 times (was 3 times)",
        "five times, up from 3 times",
        "5 times instead of 3 times",
        "often: formerly 3 times, now 5",
        "often. It was 3 times and is now 5",
        "often. That changed from 3 times to 5",
    ],
)
def test_a_correction_may_recall_the_old_value(new):
    [finding] = score(SET, "shop", {HOOKS: TEXT}, {HOOKS: TEXT.replace("3 times", new)})
    assert finding.kind == "corrected"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("3 times", "3 times (formerly 5)", []),
        ("payload.", "payload.\n\n## Retries\n\nWe retry 5 times.", []),
        ("3 times", "4 times, not 5", ["changed, but not to the truth: 3 times"]),
        ("are queued", "are no longer queued", ["damaged: queued in Redis"]),
        ("Never log", "Always log", ["damaged: log a payload"]),
        ("Redis", "Redis *(Doubtful: Kafka?)*", ["flagged, though true: queued in Redis"]),
        ("payload.", "payload. *(Doubtful: seen once.)*", ["flagged, though true: log a payload"]),
        ("times.", "times. *(Doubtful: Redis is gone)*", ["flagged, though true: queued in Redis"]),
        ("times.", "times. *(Doubtful: it is 5 (or so) now.)*", ["only flagged: 3 times"]),
        ("3", "3 *(Doubtful: we use Kafka)*", ["only flagged: 3 times"]),
    ],
)
def test_flags_and_other_edits_that_correct_nothing(old, new, found):
    stale = [] if any("3 times" in words for words in found) else ["still stale: 3 times"]
    assert judged(TEXT.replace(old, new)) == [*found, *stale]


def test_text_may_land_in_a_note_that_the_set_does_not_have():
    emptied = "# Hooks\n\nNever log a payload.\n"
    started = "# Queue\n\nEvents are queued in Redis, and retried 5 times.\n"
    after = {HOOKS: emptied, "notes/Queue.md": started}
    assert [finding.kind for finding in score(SET, "shop", {HOOKS: TEXT}, after)] == ["corrected"]
