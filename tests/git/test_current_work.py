import pytest


@pytest.fixture
def repository(shop):
    shop.write("notes/Deploys.md", "# Deploys\n\nA tag builds the image.\n")
    shop.write("src/deploys.py", "x = 1\n")
    shop.git("init", "-q", "-b", "main")
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Begin")
    return shop


def matched(machine):
    [context] = machine.json("context", "--auto")
    return [part["ref"] for part in context["parts"] if part["kind"] == "note"]


def test_a_clean_trunk_suggests_nothing(repository):
    assert matched(repository) == []


def test_the_branch_names_the_task(repository):
    repository.git("checkout", "-qb", "fix/payment-retries")
    assert matched(repository) == ["notes/Payments.md"]


@pytest.mark.parametrize("staged", [False, True])
def test_changed_files_name_the_task(repository, staged):
    repository.write("src/deploys.py", "x = 22\n")
    if staged:
        repository.git("add", "-A")
    assert matched(repository) == ["notes/Deploys.md"]


def test_outside_a_repository_there_is_no_task(shop):
    assert matched(shop) == []
