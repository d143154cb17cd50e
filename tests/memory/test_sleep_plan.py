import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo_core import clock
from hippo_memory.consolidation import Plan
from hippo_memory.neighbours import alike, rivals
from hippo_memory.remembering import draft
from hippo_memory.statements import read_statement


def plan(*texts):
    return Plan([draft(text) for text in texts], [], clock.now())


@pytest.mark.parametrize(
    "pair",
    [
        "The cache is enabled in staging | The cache is disabled in staging",
        "Always rebase before merging | Never rebase before merging",
        "The API retries failed webhooks | The API doesn\u2019t retry failed webhooks",
        "Use mocks in payment tests | DON'T use mocks in payment tests",
        "Debug logging is on in production | Debug logging is off in production",
        "Run migrations before the deploy | Run migrations after the deploy",
        "The request timeout is 30 seconds | The request timeout is 60 seconds",
        "Builds need Python 3.11 | Builds need Python 3.12",
        "The default branch is main | The default branch is master",
        "Use npm for installs | Use pnpm for installs",
    ],
)
def test_a_contradiction_is_a_conflict_and_never_merged(pair):
    found = plan(*pair.split(" | "))
    assert (len(found.conflicts), found.merges) == (1, [])


@pytest.mark.parametrize(
    "pair",
    [
        "The cache is enabled in staging | The cache is disabled in production",
        "Ticket 481 is about late refunds | Ticket 482 is about late refunds",
        "The billing service calls the ledger | The ledger calls the billing service",
        "Copy release folders with cp -r today | Copy release folders with cp -R today",
        "Slow deploy scripts need Docker and Redis | Slow deploy scripts need Docker and Kafka",
        "The cache is not disabled | The cache is enabled",
    ],
)
def test_statements_that_can_both_stand_are_left_alone(pair):
    found = plan(*pair.split(" | "))
    assert (found.conflicts, found.merges) == ([], [])


def test_many_alike_are_a_series_and_cost_a_bounded_number_of_comparisons():
    texts = [f"The nightly export wrote {number} rows to the bucket" for number in range(2000)]
    said = [read_statement(text) for text in texts]
    assert len([*alike(said), *rivals(said)]) < 25 * len(texts)
    found = plan(*texts, "Tabs are allowed in Makefiles", "Tabs are forbidden in Makefiles")
    assert (len(found.conflicts), found.merges) == (1, [])


WORDS = st.sampled_from(["cache", "queue", "disk", "log", "job", "not", "is", "3", "5", "enabled"])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=6).map(" ".join), max_size=30))
def test_no_word_is_lost_and_a_second_sleep_has_nothing_to_do(texts):
    memories = {memory.id: memory for memory in map(draft, texts)}
    first = Plan(list(memories.values()), [], clock.now())
    for keeper, other in first.merges:
        assert set(memories.pop(other).text.split()) <= set(memories[keeper].text.split())
    second = Plan(list(memories.values()), [c[:2] for c in first.conflicts], clock.now())
    assert (second.conflicts, second.merges, second.faded) == ([], [], [])
