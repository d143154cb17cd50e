"""A stranger's plugin joins the commands for memories through their hooks."""

import pytest

from support.curating import inbox

DIARY = """
    from hippo_core.errors import HippoError
    from hippo_memory.hookspecs import Disagreement, SleepResult

    @hookimpl
    def hippo_remember(workspace, report):
        if "rude" in report.text:
            raise HippoError("the diary takes nothing rude")
        with open(workspace.root / "diary.txt", "a") as diary:
            print(report.reporter, report.text, file=diary)

    @hookimpl
    def hippo_sleep_steps():
        yield lambda options: SleepResult(["Tidied."], {"limit": options.limit}, failed=True)

    @hookimpl
    def hippo_conflicts():
        yield Disagreement(["day-1: rain or sun"], {"id": "day-1"})

    @hookimpl
    def hippo_resolve(ruling):
        return f"It was {ruling.value}." if ruling.id == "day-1" else None
"""


def test_a_plugin_sees_each_report_but_no_secret_and_may_refuse_one(shop, install):
    install("diary", DIARY)
    shop.hippo("remember", "-a", "codex", "Staging needs the VPN")
    assert shop.hippo("remember", "rude", code=1).stderr == "hippo: the diary takes nothing rude\n"
    shop.hippo("secrets", "keygen")
    shop.hippo("remember", "rude, and in a vault", code=1)
    shop.hippo("remember", "The gate is green")
    shop.hippo("remember", "--secret", "The gate opens with 991177")
    assert shop.read("diary.txt") == "codex Staging needs the VPN\ncli The gate is green\n"
    assert (len(shop.json("memories")), len(inbox(shop))) == (2, 2)


def test_a_plugin_joins_sleep_conflicts_and_resolve(shop, install):
    install("diary", DIARY)
    assert shop.hippo("sleep", "--dry-run", code=2).stdout.endswith("Dry run. Tidied.\n")
    assert shop.json("sleep", "--limit", "3", code=2)[-1] == {"limit": 3, "dry_run": False}
    assert shop.json("conflicts") == [{"id": "day-1"}]
    assert shop.hippo("resolve", "day-1", "--value", "sun").stdout == "It was sun.\n"
    assert "no open dispute" in shop.hippo("resolve", "day-2", "--value", "sun", code=1).stderr
    assert "failed" not in shop.hippo("plugins").stderr


@pytest.mark.parametrize(
    "source",
    [
        "@hookimpl\ndef hippo_remember():\n    raise KeyError",
        "import what_is_not_installed\n@hookimpl\ndef hippo_remember(): ...",
    ],
    ids=["raises", "does not load"],
)
def test_no_memory_is_made_if_a_plugin_fails_to_look_at_it(shop, install, source):
    install("guard", source)
    assert "the plugin guard failed" in shop.hippo("remember", "It opens with 9911", code=1).stderr
    assert shop.json("memories") == []


def test_no_memory_is_made_if_the_vault_cannot_say_what_is_secret(shop):
    shop.write("notes/_hippo/config.yaml", "types: [")
    assert "config.yaml" in shop.hippo("remember", "It opens with 9911", code=1).stderr
    assert shop.json("memories") == []
