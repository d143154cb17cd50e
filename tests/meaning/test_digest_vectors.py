import pytest

from hippo_meaning.vectors import digest
from support.digesting import found, save
from support.stored_bytes import everything_in

OUTCOME = "A terrier ruined the armchair."


@pytest.mark.parametrize("what", [("--session", "pets"), ("--text",)])
def test_digests_are_found_by_meaning_until_they_are_forgotten(configured, what):
    save(configured, "pets", outcome=OUTCOME)
    configured.hippo("ingest")
    assert found(configured, "dog destroyed furniture") == [OUTCOME]
    assert digest(OUTCOME) in everything_in(configured.hippo_home / "meaning")
    configured.hippo("config", "unset", "embedding_model")
    configured.hippo("forget", *what, stdin="terrier")
    assert digest(OUTCOME) not in everything_in(configured.hippo_home / "meaning")
